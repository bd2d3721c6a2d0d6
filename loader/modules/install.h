/* SPDX-License-Identifier: GPL-2.0 */
/* Putting a set where modprobe prefers it to the kernel's own. Nothing that is loaded is touched.
 */
#ifndef RDMALIFE_MODULES_INSTALL_H
#define RDMALIFE_MODULES_INSTALL_H

#include <stdbool.h>

/* These say what they have done, and return an exit status. "directory" may be NULL. */
int install_set(const char *directory, bool checked);
int uninstall_set(void);

#endif
