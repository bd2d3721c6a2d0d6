/* SPDX-License-Identifier: GPL-2.0 */
/* FNV-1a, for telling texts apart. */
#ifndef RDMALIFE_UTIL_HASH_H
#define RDMALIFE_UTIL_HASH_H

#include <stddef.h>
#include <stdint.h>

#define HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t length)
{
	while (length--)
		hash = (hash ^ (unsigned char)*bytes++) * UINT64_C(0x100000001b3);
	return hash;
}

#endif
