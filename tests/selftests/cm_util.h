/* SPDX-License-Identifier: GPL-2.0 */
/* What the workloads share. Any failure ends the program with a message. */
#ifndef RDMALIFE_CM_UTIL_H
#define RDMALIFE_CM_UTIL_H

#include <arpa/inet.h>
#include <err.h>
#include <stdlib.h>

#define CHECK(failed)                          \
	do {                                   \
		if (failed)                    \
			err(1, "%s", #failed); \
	} while (0)

static inline long number(const char *text)
{
	char *end;
	long value = strtol(text, &end, 10);

	if (*end || value < 0)
		errx(2, "'%s' is no number", text);
	return value;
}

static inline struct sockaddr_in ipv4(const char *address, long port)
{
	struct sockaddr_in result = { .sin_family = AF_INET, .sin_port = htons(port) };

	if (inet_pton(AF_INET, address, &result.sin_addr) != 1)
		errx(2, "'%s' is no IPv4 address", address);
	return result;
}

#define SA(address) ((struct sockaddr *)&(address))

#endif
