/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a probed call is on arm64. It has no slot with its return address, which comes in a
 * register. Its caller's frame record stands for that, as it does for the kernel's kretprobes.
 */
#ifndef RDMALIFE_ARCH_ARM64_FRAMES_H
#define RDMALIFE_ARCH_ARM64_FRAMES_H

#include "kernel.h"

#define INSTRUCTION_SIZE 4
/* With pages of 64 KiB; with smaller ones, it is a quarter of that. */
#define MAX_THREAD_SIZE 65536
/* The direct map ends here at the latest. */
#define UPPER_HALF 0xffff800000000000ULL

/* clang-format off */
struct kretprobe_instance { struct llist_node llist; void *ret_addr, *fp; } CO_RE;
struct cpu_context { unsigned long sp; } CO_RE;
struct thread_struct { struct cpu_context cpu_context; } CO_RE;
struct task_struct___arm64 { void *stack; struct llist_head kretprobe_instances; struct thread_struct thread; } CO_RE;
struct pt_regs___entry { int syscallno; } CO_RE;
/* clang-format on */

static __always_inline __u64 stack_top(void)
{
	return as_number((void *)bpf_task_pt_regs(bpf_get_current_task_btf()));
}

/* The alternative is an interrupt's stack. */
static __always_inline bool is_on_task_stack(const void *pointer)
{
	__u64 bottom = READ_POINTER(bpf_get_current_task(), task_struct___arm64, stack);

	return as_number(pointer) - bottom < stack_top() - bottom;
}

/* Of the kernel's or of a module's. Those lie among the areas of vmalloc(), but have names. */
static __always_inline bool is_variable(__u64 address)
{
	static const char format[] = "%ps";
	char name[4];

	if (address < UPPER_HALF)
		return false;
	bpf_snprintf(name, sizeof(name), format, &address, sizeof(address));
	return name[0] != '0';
}

/* Of a task that is not running. */
static __always_inline __u64 stack_pointer_of(__u64 task)
{
	return read_word(task + OFFSET(task_struct___arm64, thread.cpu_context.sp));
}

static __always_inline __u64 kprobe_return_slot(const struct pt_regs *registers, bool at_exit)
{
	return PT_REGS_FP(registers);
}

/* At a function's first instruction. */
static __always_inline __u64 kprobe_return_address(const struct pt_regs *registers)
{
	return PT_REGS_RET(registers);
}

/* The same, as a return address into the function. */
static __always_inline __u64 kprobed_function(const struct pt_regs *registers)
{
	return PT_REGS_IP(registers) + INSTRUCTION_SIZE;
}

/* A call with no kretprobe leaves no sign here, so the table of teardowns alone must tell. */
static __always_inline bool frame_is_whole(const struct use *use)
{
	return true;
}

/* A task's list of the calls that wait for a kretprobe, with the newest first. */
#define PENDING_LIST OFFSET(task_struct___arm64, kretprobe_instances.first)
#define PENDING_SLOT (OFFSET(kretprobe_instance, fp) - OFFSET(kretprobe_instance, llist))
#define PENDING_CALLER (OFFSET(kretprobe_instance, ret_addr) - OFFSET(kretprobe_instance, llist))

/* The number of the system call that the current task is in. */
static __always_inline __u64 current_system_call(void)
{
	return READ_NUMBER(stack_top(), pt_regs___entry, syscallno);
}

#endif
