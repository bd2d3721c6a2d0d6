/* SPDX-License-Identifier: GPL-2.0 */
/* What sysfs says of the loaded modules. */
#ifndef RDMALIFE_UTIL_MODULES_H
#define RDMALIFE_UTIL_MODULES_H

#include <stdbool.h>

/* False for one that is built in. */
bool module_loaded(const char *module);
/* Whether "holder" is loaded, and links to the module. */
bool module_held_by(const char *module, const char *holder);

#endif
