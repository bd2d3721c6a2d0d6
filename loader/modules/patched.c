// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "modules/patched.h"
#include "util/files.h"
#include "util/modules.h"

bool module_is_patched(const char *module)
{
	char version[sizeof(PATCHED_PREFIX)];

	read_file(version, sizeof(version), "/sys/module/%s/version", module);
	return !strcmp(version, PATCHED_PREFIX);
}

bool module_has_gates(const char *module)
{
	return module_held_by(HOOK_MODULE, module);
}

static int64_t parameter(const char *name)
{
	char value[32];

	read_file(value, sizeof(value), "/sys/module/" HOOK_MODULE "/parameters/%s", name);
	return strtoll(value, NULL, 10);
}

struct hooks *describe_hooks(struct pool *pool)
{
	struct hooks *hooks;

	if (!module_is_patched(HOOK_MODULE))
		return NULL;
	hooks = pool_make(pool, struct hooks);
	*hooks = (struct hooks){
		.wait_ms = parameter("wait_ms"),
		.quarantine = parameter("quarantine"),
		.quarantined = parameter("quarantined"),
		.quarantined_bytes = parameter("quarantined_bytes"),
		.leaked_objects = parameter("leaked_objects"),
		.leaked_bytes = parameter("leaked_bytes"),
	};
	return hooks;
}
