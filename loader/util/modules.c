// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <unistd.h>

#include "util/diag.h"
#include "util/files.h"
#include "util/modules.h"

bool module_loaded(const char *module)
{
	char state[16];

	return read_file(state, sizeof(state), "/sys/module/%s/initstate", module) >= 0;
}

bool module_held_by(const char *module, const char *holder)
{
	char *path = xasprintf("/sys/module/%s/holders/%s", module, holder);
	bool held = !access(path, F_OK);

	free(path);
	return held;
}
