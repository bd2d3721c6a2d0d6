// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <linux/netlink.h>

#include "attach/uevents.h"

#define FROM_THE_KERNEL 1

int uevents_open(void)
{
	struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = FROM_THE_KERNEL };
	int fd =
		socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_KOBJECT_UEVENT);

	if (fd < 0 || !bind(fd, (struct sockaddr *)&address, sizeof(address)))
		return fd;
	close(fd);
	return -1;
}

/* The text is a row of strings, each "KEY=value". */
static const char *value_of(const char *text, ssize_t size, const char *key)
{
	for (const char *field = text; field < text + size; field += strlen(field) + 1)
		if (!strncmp(field, key, strlen(key)))
			return field + strlen(key);
	return "";
}

bool uevents_next(int fd, struct uevent *event)
{
	ssize_t size = recv(fd, event->text, sizeof(event->text) - 1, 0);

	if (size < 0 && errno != ENOBUFS)
		return false;
	event->overrun = size < 0;
	size += event->overrun;
	event->text[size] = '\0';
	event->action = value_of(event->text, size, "ACTION=");
	event->subsystem = value_of(event->text, size, "SUBSYSTEM=");
	event->name = basename(value_of(event->text, size, "DEVPATH="));
	return true;
}

bool uevent_is(const struct uevent *event, const char *action, const char *subsystem)
{
	return !strcmp(event->action, action) && !strcmp(event->subsystem, subsystem);
}
