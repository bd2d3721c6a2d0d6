// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "kmem/bpf_stacks.h"

#define AUX "vmlinux:bpf_prog.aux"
/* There is a guard at each end. */
#define GUARDS 32
#define MAX_FUNCTIONS 256

static void add_stack_of(struct kmem *kmem, struct entries *stacks, struct word function)
{
	__u64 stack = need_field(kmem, function, AUX ".priv_stack_ptr");

	if (stack)
		entries_add(stacks, stack, need_field(kmem, function, AUX ".stack_depth") + GUARDS);
}

/* Programs may go meanwhile, so a read that fails is no gap. */
struct entries bpf_stacks(struct kmem *kmem)
{
	unsigned int mark = kmem_mark(kmem);
	struct entries stacks = {}, programs;

	if (!field_exists(kmem, AUX ".priv_stack_ptr"))
		return stacks;
	programs =
		xarray_entries(kmem, field_address(kmem, kmem_symbol(kmem, "vmlinux", "prog_idr"),
						   "vmlinux:idr.idr_rt"));
	for_each(program, programs) {
		struct word functions = field(kmem, program->value, AUX ".func");
		__u64 count = need_field(kmem, program->value, AUX ".func_cnt");

		add_stack_of(kmem, &stacks, word_of(program->value));
		for (__s64 i = 0; i < (__s64)count && i < MAX_FUNCTIONS; i++)
			add_stack_of(kmem, &stacks, kmem_word(kmem, word_plus(functions, i * 8)));
	}
	free(programs.all);
	kmem_forgive(kmem, mark);
	return stacks;
}

/* The CPUs' offsets are whole pages. */
bool is_on_bpf_stack(struct kmem *kmem, struct entries stacks, __u64 address, __u64 word)
{
	struct entries offsets = stacks.count ? cpu_offsets(kmem) : (struct entries){};
	bool found = false;

	for_each(stack, stacks) {
		__u64 depth = (address - stack->index) % PAGE_BYTES;

		for_each(cpu, offsets)
			found = found || (depth < stack->value &&
					  word_is(kmem_word(kmem, word_of(stack->index +
									  cpu->value + depth)),
						  word));
	}
	free(offsets.all);
	return found;
}
