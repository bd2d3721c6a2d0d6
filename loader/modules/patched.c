// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "modules/patched.h"
#include "util/diag.h"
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

json_object *describe_hooks(void)
{
	static const char *const names[] = {
		"wait_ms",	     "quarantine",     "quarantined",
		"quarantined_bytes", "leaked_objects", "leaked_bytes"
	};
	json_object *hooks;
	char value[32];

	if (!module_is_patched(HOOK_MODULE))
		return NULL;
	hooks = new_object();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		read_file(value, sizeof(value), "/sys/module/" HOOK_MODULE "/parameters/%s",
			  names[i]);
		set_int(hooks, names[i], strtoll(value, NULL, 10));
	}
	return hooks;
}
