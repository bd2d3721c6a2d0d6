/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A watchpoint on arm64 traps before the write, and the kernel then steps over it. So the change is
 * read from the instruction.
 */
#ifndef RDMALIFE_ARCH_ARM64_WATCHPOINTS_H
#define RDMALIFE_ARCH_ARM64_WATCHPOINTS_H

#include "frames.h"

/* LDADD or STADD of 32 bits, with any ordering. Bits 16 to 20 name the register that is added. */
#define IS_ATOMIC_ADD(instruction) (((instruction)&0xff20fc00) == 0xb8200000)
#define IS_STORE_EXCLUSIVE(instruction) (((instruction)&0xffe00000) == 0x88000000)
#define MAX_INSTRUCTIONS 128

/* clang-format off */
struct bpf_perf_event_data_kern { void *regs; } CO_RE;
/* clang-format on */

/* "place" is the address of an instruction. It is left at the first that changes a counter. */
static long find_change(__u64 i, __u64 *place)
{
	__u32 instruction = read_word(*place);

	if (IS_ATOMIC_ADD(instruction) || IS_STORE_EXCLUSIVE(instruction))
		return 1;
	*place += INSTRUCTION_SIZE;
	return 0;
}

/*
 * Without the atomics of ARMv8.1, a counter is changed by a loop around a store that fails after
 * any trap. A watchpoint would keep it going for ever. The kernel chooses at boot, so this looks
 * at a function that holds a netdev.
 */
static __always_inline bool can_watch_counters(void)
{
	__u64 place = FIND_SYMBOL("dev_get_by_index");

	bpf_loop(MAX_INSTRUCTIONS, find_change, &place, 0);
	return IS_ATOMIC_ADD((__u32)read_word(place));
}

/* What the instruction that has trapped is about to add. The registers begin with x0 to x30. */
static __always_inline __s32 unwritten_change(void *ctx)
{
	__u64 registers = READ_POINTER(as_number(ctx), bpf_perf_event_data_kern, regs);
	__u32 instruction = read_word(read_word(registers + offsetof(struct user_pt_regs, pc)));

	if (!IS_ATOMIC_ADD(instruction))
		return 0;
	return (__s32)read_word(registers + (instruction >> 16 & 31) * sizeof(__u64));
}

#endif
