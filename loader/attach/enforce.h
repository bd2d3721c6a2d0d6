/* SPDX-License-Identifier: GPL-2.0 */
/* What --enforce needs beside the gates: being the only enforcer, and containment. */
#ifndef RDMALIFE_ATTACH_ENFORCE_H
#define RDMALIFE_ATTACH_ENFORCE_H

#include "attach/engine.h"
#include "model/run.h"

struct enforcer {
	int lock;
	struct bpf_object *object;
	struct bpf_link *link;
};

/* These two say what is wrong, and return an exit status. */
int enforcer_claim(struct enforcer *enforcer);
/* Once the probes are attached. It sets up containment unless rdma_cm and rdma_ucm have gates. */
int enforcer_start(struct enforcer *enforcer, const struct engine *engine);
void enforcer_destroy(struct enforcer *enforcer);

/* Returns NULL, or why containment does not work here and the remedy. */
const char *start_containment(struct enforcer *enforcer, const struct engine *engine);
/* For after a module has come or gone. */
void find_ucma_device(const struct engine *engine);
/* Returns NULL without --enforce. */
struct enforcement *describe_enforcement(struct pool *pool, const struct engine *engine);

#endif
