// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <bpf/bpf.h>

#include "inspect/layout.h"
#include "inspect/memory.h"
#include "peek.skel.h"
#include "symbols/kallsyms.h"
#include "util/diag.h"
#include "util/modules.h"

#define PAGE_BYTES 4096
#define MAX_TEXT 64
#define MAX_GAPS 16
#define MAX_SYMBOLS 16

struct memory {
	struct bpf_object *object;
	char *window;
	int read_fd;
	struct layout *layout;
	json_object *gaps;
	unsigned int failed_reads;
	/* 6.1 finds a symbol by going through them all. */
	struct {
		const char *name;
		__u64 address;
	} symbols[MAX_SYMBOLS];
};

static struct bpf_program *program(const struct memory *memory, const char *name)
{
	return bpf_object__find_program_by_name(memory->object, name);
}

static bool load(struct memory *memory)
{
	size_t size;
	const void *bytes = peek_bpf__elf_bytes(&size);
	void *window;

	memory->object = bpf_object__open_mem(bytes, size, NULL);
	if (!memory->object || bpf_object__load(memory->object))
		return false;
	memory->read_fd = bpf_program__fd(program(memory, "read_memory"));
	window = mmap(NULL, PEEK_WINDOW, PROT_READ | PROT_WRITE, MAP_SHARED,
		      bpf_object__find_map_fd_by_name(memory->object, ".bss"), 0);
	memory->window = window == MAP_FAILED ? NULL : window;
	return memory->window;
}

struct memory *memory_new(void)
{
	struct memory *memory = must(calloc(1, sizeof(*memory)));
	int error;

	memory->gaps = new_array();
	memory->layout = load(memory) ? layout_new() : NULL;
	if (memory->layout)
		return memory;
	error = errno;
	memory_free(memory);
	errno = error;
	return NULL;
}

void memory_free(struct memory *memory)
{
	if (!memory)
		return;
	if (memory->layout)
		layout_free(memory->layout);
	if (memory->window)
		munmap(memory->window, PEEK_WINDOW);
	bpf_object__close(memory->object);
	json_object_put(memory->gaps);
	free(memory);
}

void memory_gap(struct memory *memory, const char *format, ...)
{
	json_object *gap;
	char text[256];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	for_each_item(gap, memory->gaps)
		if (!strcmp(json_object_get_string(gap), text))
			return;
	if (length_of(memory->gaps) < MAX_GAPS)
		append_text(memory->gaps, text);
}

json_object *memory_take_gaps(struct memory *memory)
{
	json_object *gaps = memory->gaps;

	if (memory->failed_reads)
		memory_gap(
			memory,
			"memory that the kernel's own pointers lead to; it was changing, or is corrupt");
	memory->failed_reads = 0;
	memory->gaps = new_array();
	return gaps;
}

unsigned int memory_mark(const struct memory *memory)
{
	return memory->failed_reads;
}

void memory_forgive(struct memory *memory, unsigned int mark)
{
	memory->failed_reads = mark;
}

static bool run(int program_fd, struct peek *peek)
{
	LIBBPF_OPTS(bpf_test_run_opts, options, .ctx_in = peek, .ctx_size_in = sizeof(*peek));

	return !bpf_prog_test_run_opts(program_fd, &options) && !options.retval;
}

bool memory_read(struct memory *memory, __u64 address, void *buffer, size_t size)
{
	struct peek peek = { address, size };
	/* The kernel's addresses are the upper half. */
	bool read = (__s64)address < 0 && run(memory->read_fd, &peek);

	if (read)
		memcpy(buffer, memory->window, size);
	else
		memset(buffer, 0, size);
	/* NULL, and a member behind it, is an answer. */
	memory->failed_reads += !read && address >= PAGE_BYTES;
	return read;
}

__u64 memory_word(struct memory *memory, __u64 address)
{
	__u64 word;

	memory_read(memory, address, &word, sizeof(word));
	return word;
}

/* For a module that is built in, which sysfs lists only if it has parameters. */
static const struct landmark {
	const char *module;
	const char *function; /* one that no build inlines */
	const char *variable; /* one with a name of its own, beside those that are looked up */
} landmarks[] = {
	{ "ib_core", "ib_register_device", "devices_rwsem" },
	{ "rdma_cm", "rdma_destroy_id", NULL },
	{ "rdma_ucm", "ucma_write", "multicast_table" },
	{ "smc", "smc_ib_remove_dev", NULL },
};

static const struct landmark *landmark_of(const char *module)
{
	for (size_t i = 0; i < ARRAY_SIZE(landmarks); i++)
		if (!strcmp(landmarks[i].module, module))
			return &landmarks[i];
	return NULL;
}

bool module_present(struct memory *memory, const char *module)
{
	return module_loaded(module) ||
	       (landmark_of(module) &&
		layout_has_function(memory->layout, landmark_of(module)->function));
}

static __u64 look_up(struct memory *memory, const char *module, const char *name)
{
	struct peek peek = { .size = PEEK_WINDOW };

	snprintf(memory->window, PEEK_WINDOW, "%s%s%s", module, *module ? ":" : "", name);
	return run(bpf_program__fd(program(memory, "find_symbol")), &peek) ? peek.address : 0;
}

/* In the kernel proper, several files may have a static variable called "devices". */
static __u64 look_up_built_in(struct memory *memory, const char *module, const char *name)
{
	const struct landmark *landmark = landmark_of(module);
	__u64 near = landmark && landmark->variable ? look_up(memory, "", landmark->variable) : 0;

	return near ? kallsyms_nearest(name, near) : look_up(memory, "", name);
}

__u64 memory_symbol(struct memory *memory, const char *module, const char *name)
{
	size_t i = 0;

	while (i < MAX_SYMBOLS - 1 && memory->symbols[i].name &&
	       strcmp(memory->symbols[i].name, name) != 0)
		i++;
	if (!memory->symbols[i].name || strcmp(memory->symbols[i].name, name) != 0) {
		memory->symbols[i].name = name;
		memory->symbols[i].address = module_loaded(module) ?
						     look_up(memory, module, name) :
						     look_up_built_in(memory, module, name);
	}
	if (!memory->symbols[i].address)
		memory_gap(
			memory,
			"%s's %s, which takes CONFIG_KALLSYMS_ALL=y, CAP_SYSLOG and kernel.kptr_restrict below 2",
			module, name);
	return memory->symbols[i].address;
}

struct map_entry *memory_map_keys(struct memory *memory, int map_fd, size_t *count)
{
	union bpf_iter_link_info info = { .map.map_fd = map_fd };
	LIBBPF_OPTS(bpf_iter_attach_opts, options, .link_info = &info,
		    .link_info_len = sizeof(info));
	struct bpf_link *link = bpf_program__attach_iter(program(memory, "list_keys"), &options);
	int fd = link ? bpf_iter_create(bpf_link__fd(link)) : -1;
	size_t size = 0, room = 0;
	char *entries = NULL;
	ssize_t got;

	do {
		if (size == room)
			entries = must(realloc(entries, room = 2 * room + 4096));
		got = read(fd, entries + size, room - size);
		size += got > 0 ? got : 0;
	} while (got > 0 || (got < 0 && errno == EAGAIN));
	if (got < 0)
		memory_gap(memory, "the tracer's table: the kernel refused to list it");
	if (fd >= 0)
		close(fd);
	bpf_link__destroy(link);
	*count = size / sizeof(struct map_entry);
	return (struct map_entry *)entries;
}

bool memory_map_value(struct memory *memory, const struct map_entry *entry, void *value,
		      size_t size)
{
	return memory_read(memory, entry->address + sizeof(entry->key), value, size) &&
	       memory_word(memory, entry->address) == entry->key;
}

static const struct member *find(struct memory *memory, const char *path)
{
	const struct member *member = layout_find(memory->layout, path);

	if (!member->found)
		memory_gap(memory, "%s, which is not in this kernel's BTF", path);
	return member;
}

static __u64 address_of(struct memory *memory, __u64 object, const struct member *member)
{
	if (!member->found)
		return 0;
	for (__u32 i = 0; object && i < member->nr_offsets - 1; i++)
		object = memory_word(memory, object + member->offsets[i]);
	return object ? object + member->offsets[member->nr_offsets - 1] : 0;
}

__u64 field_address(struct memory *memory, __u64 object, const char *path)
{
	return address_of(memory, object, find(memory, path));
}

__u64 container(struct memory *memory, __u64 member, const char *path)
{
	return member ? member - find(memory, path)->offsets[0] : 0;
}

bool field_exists(struct memory *memory, const char *path)
{
	return layout_find(memory->layout, path)->found;
}

size_t field_size(struct memory *memory, const char *path)
{
	return find(memory, path)->size;
}

__u64 field(struct memory *memory, __u64 object, const char *path)
{
	const struct member *member = find(memory, path);
	__u64 value = 0;

	memory_read(memory, address_of(memory, object, member), &value,
		    member->size < sizeof(value) ? member->size : sizeof(value));
	return member->bits ? value >> member->first_bit & ((1ULL << member->bits) - 1) : value;
}

static void read_text(struct memory *memory, __u64 object, const char *path, char *text)
{
	const struct member *member = find(memory, path);
	__u64 address = address_of(memory, object, member);
	size_t size = MAX_TEXT, in_page;
	unsigned int mark;

	if (address && btf_is_ptr(member->type))
		address = memory_word(memory, address);
	else if (member->size < size)
		size = member->size;
	/* The next page need not be there. */
	in_page = PAGE_BYTES - address % PAGE_BYTES;
	mark = memory_mark(memory);
	memset(text, 0, MAX_TEXT + 1);
	if (!memory_read(memory, address, text, size) && in_page < size) {
		memory_forgive(memory, mark);
		memory_read(memory, address, text, in_page);
	}
	/* A name that is a constant of a module goes when that is unloaded. */
	if (address >= KERNEL_TEXT)
		memory_forgive(memory, mark);
}

void set_field_text(json_object *json, const char *key, struct memory *memory, __u64 object,
		    const char *path)
{
	char text[MAX_TEXT + 1];

	read_text(memory, object, path, text);
	set_text(json, key, text);
}

bool field_text_is(struct memory *memory, __u64 object, const char *path, const char *expected)
{
	char text[MAX_TEXT + 1];

	read_text(memory, object, path, text);
	return !strcmp(text, expected);
}

const char *field_enum(struct memory *memory, __u64 object, const char *path)
{
	const struct member *member = find(memory, path);
	__u64 value = field(memory, object, path);

	for (int i = 0; member->found && btf_is_enum(member->type) && i < btf_vlen(member->type);
	     i++)
		if ((__u32)btf_enum(member->type)[i].val == value)
			return btf__name_by_offset(member->btf, btf_enum(member->type)[i].name_off);
	return "";
}
