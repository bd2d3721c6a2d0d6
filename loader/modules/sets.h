/* SPDX-License-Identifier: GPL-2.0 */
/* A set of module files, ours or the kernel's own, and putting one of them in the kernel. */
#ifndef RDMALIFE_MODULES_SETS_H
#define RDMALIFE_MODULES_SETS_H

#include <libkmod.h>

#include "util/modules.h"

/* Its fixes are wanted even if a hardware driver keeps it from being swapped. */
#define CORE_MODULE "ib_core"

struct set_member {
	const char *name;
	struct kmod_module *file;
	bool on_demand; /* it is loaded only if something wants it */
};

struct module_set {
	struct pool *pool;
	struct kmod_ctx *kmod;
	struct LIST_OF(struct set_member) members;
	const char *directory; /* NULL for the stock set */
	struct texts listed; /* of the stock set: the files that it should have */
	bool is_checked;
	const char *core_options; /* for ib_core, beside those of modprobe.d; may be NULL */
};

/*
 * These two say what is missing and return an exit status. The stock set has the modules of the
 * RDMA stack, and "others". "directory" may be NULL.
 */
int find_stock(struct module_set *set, struct texts others);
int find_patched(struct module_set *set, const char *directory, bool checked);
void set_close(struct module_set *set);

struct texts set_names(struct pool *pool, const struct module_set *set);
/* Whether the kernel was built with it, as a module or as a part of itself. */
bool kernel_has_own(const struct module_set *stock, const char *module);
/* NULL if the set does not have that module. */
struct kmod_module *set_file(const struct module_set *set, const char *module);
/* Returns a new string: a field of the file's modinfo, or "". */
char *module_field(const struct kmod_module *file, const char *key);
bool is_patched_file(const struct kmod_module *file);
/*
 * Loads the module and what it depends on, each from the set if that has it, and else as modprobe
 * would. Returns 0 or a negative errno.
 */
int set_insert(const struct module_set *set, const char *module);
int set_remove(const struct module_set *set, const char *module);

#endif
