/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's announcements of modules, devices and CPUs. */
#ifndef RDMALIFE_ATTACH_UEVENTS_H
#define RDMALIFE_ATTACH_UEVENTS_H

#include <stdbool.h>

struct uevent {
	/* Some were dropped. The texts below are then empty. */
	bool overrun;
	const char *action, *subsystem;
	const char *name; /* the last part of its path in sysfs */
	char text[4096];
};

/* Returns a socket that does not block, or -1 with errno set. */
int uevents_open(void);
/* Returns false if there is none left. */
bool uevents_next(int fd, struct uevent *event);
bool uevent_is(const struct uevent *event, const char *action, const char *subsystem);

#endif
