/* SPDX-License-Identifier: GPL-2.0 */
/* Reading kernel memory through BPF, by the layout in BTF. Nothing here takes a kernel lock. */
#ifndef RDMALIFE_INSPECT_MEMORY_H
#define RDMALIFE_INSPECT_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

#include "peek.h"
#include "util/json.h"

struct memory;

/* The format of a message for a failure of memory_new(), with one strerror(). */
#define MEMORY_PROBLEM \
	"the kernel refused the programs that read its memory (%s); run with -v for its log"

/* Returns NULL with errno set. What it learns of a module is not renewed on a reload. */
struct memory *memory_new(void);
void memory_free(struct memory *memory);

/* On failure the buffer is cleared. Unless the address was NULL, that is a gap. */
bool memory_read(struct memory *memory, __u64 address, void *buffer, size_t size);
__u64 memory_word(struct memory *memory, __u64 address);
/* Whether the module is loaded or built in. */
bool module_present(struct memory *memory, const char *module);
/* The address of a variable, or 0. "module" may be "vmlinux". */
__u64 memory_symbol(struct memory *memory, const char *module, const char *name);
/* Returns a new array of the keys of a hash map, and where they are. */
struct map_entry *memory_map_keys(struct memory *memory, int map_fd, size_t *count);
/* Returns false if the entry has gone since it was listed. */
bool memory_map_value(struct memory *memory, const struct map_entry *entry, void *value,
		      size_t size);

/*
 * A path is a constant such as "ib_core:ib_qp.pd.res.kern_name": a module, a struct, and members.
 * Pointers on the way are followed. What is behind NULL is 0 or empty. So is what cannot be read,
 * but that is also a gap.
 */
__u64 field(struct memory *memory, __u64 object, const char *path);
__u64 field_address(struct memory *memory, __u64 object, const char *path);
/* The reverse of field_address(), for a path with no pointer. */
__u64 container(struct memory *memory, __u64 member, const char *path);
/* Sets a key to the string in an array or behind a pointer. */
void set_field_text(json_object *json, const char *key, struct memory *memory, __u64 object,
		    const char *path);
bool field_text_is(struct memory *memory, __u64 object, const char *path, const char *text);
/* The name of the value of a member that is an enum, or "". */
const char *field_enum(struct memory *memory, __u64 object, const char *path);
/* Whether this kernel has the member. The others take one that is missing for a gap. */
bool field_exists(struct memory *memory, const char *path);
/* The size of the path's last member, or of its struct if it has none. */
size_t field_size(struct memory *memory, const char *path);

/* Notes that something could not be read, which makes the answer incomplete. */
void memory_gap(struct memory *memory, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
/* For reads that may fail by right: take a mark before them, and forgive back to it after. */
unsigned int memory_mark(const struct memory *memory);
void memory_forgive(struct memory *memory, unsigned int mark);
/* Returns the notes since the last call, as a new array of strings. */
json_object *memory_take_gaps(struct memory *memory);

#endif
