/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a probed call keeps its return address and its arguments on x86-64. layout_check.h tries
 * all this on a known call when the tracer starts.
 */
#ifndef RDMALIFE_ARCH_X86_FRAMES_H
#define RDMALIFE_ARCH_X86_FRAMES_H

#include "kernel.h"

#define FENTRY_CALL_SIZE 5
#define ENDBR_SIZE 4
/* With KASAN; without, it is half that. */
#define MAX_THREAD_SIZE 32768

/* clang-format off */
struct rethook_node { struct llist_node llist; unsigned long ret_addr, frame; } CO_RE;
struct thread_struct { unsigned long sp; } CO_RE;
struct task_struct___x86 { struct llist_head rethooks; struct thread_struct thread; } CO_RE;
struct unwind_state { unsigned long *next_bp; } CO_RE;
enum bpf_text_poke_type { BPF_MOD_NOP };
/* clang-format on */

/* Where the current task's frames end. An address that is not just below is on another stack. */
static __always_inline __u64 stack_top(void)
{
	return as_number((void *)bpf_task_pt_regs(bpf_get_current_task_btf()));
}

/* The alternative is an interrupt's stack. */
static __always_inline bool is_on_task_stack(const void *pointer)
{
	return stack_top() - as_number(pointer) < MAX_THREAD_SIZE;
}

/* Of the kernel's or of a module's, as against memory from an allocator. */
static __always_inline bool is_variable(__u64 address)
{
	return address >= KERNEL_TEXT;
}

/* Of a task that is not running. */
static __always_inline __u64 stack_pointer_of(__u64 task)
{
	return read_word(task + OFFSET(task_struct___x86, thread.sp));
}

/* A kretprobe runs when the return address has been popped. */
static __always_inline __u64 kprobe_return_slot(const struct pt_regs *registers, bool at_exit)
{
	return PT_REGS_SP(registers) - (at_exit ? sizeof(__u64) : 0);
}

/* At a function's first instruction. */
static __always_inline __u64 kprobe_return_address(const struct pt_regs *registers)
{
	return read_word(PT_REGS_SP(registers));
}

/* The same, as a return address into the function: a kprobe's is one byte past its place. */
static __always_inline __u64 kprobed_function(const struct pt_regs *registers)
{
	return PT_REGS_IP(registers);
}

/* For a call with no kretprobe: whether its frame is as it was at the entry. */
static __always_inline bool frame_is_whole(const struct use *use)
{
	return read_word(use->return_slot) == use->return_address;
}

/* A task's list of the calls that wait for a kretprobe, with the newest first. */
#define PENDING_LIST OFFSET(task_struct___x86, rethooks.first)
#define PENDING_SLOT (OFFSET(rethook_node, frame) - OFFSET(rethook_node, llist))
#define PENDING_CALLER (OFFSET(rethook_node, ret_addr) - OFFSET(rethook_node, llist))

/* As Ubuntu's kernels do. Debian's use ORC. */
static __always_inline bool unwinds_by_frame_pointer(void)
{
	return bpf_core_field_exists(((struct unwind_state *)0)->next_bp);
}

/* The number of the system call that the current task is in. */
static __always_inline __u64 current_system_call(void)
{
	return read_word(stack_top() + offsetof(struct pt_regs, orig_rax));
}

/* As a return address, which is named after the byte before it. */
static __always_inline __u64 traced_function(void *ctx)
{
	return bpf_get_func_ip(ctx) + FENTRY_CALL_SIZE;
}

/* Whether a word is the return address of a function's first call, which ENDBR may come before. */
static __always_inline bool is_entry_of(__u64 function, __u64 word)
{
	return word - function <= ENDBR_SIZE;
}

/*
 * Finds the stack slot with the traced function's return address, from an fentry or fexit
 * program. On x86-64 the trampoline's frame holds, upwards from the context: the arguments, the
 * return value, the saved frame pointer, the address just after the function's first call
 * instruction, and the slot (arch_prepare_bpf_trampoline()).
 */
static __always_inline __u64 trampoline_return_slot(void *ctx)
{
	return as_number(ctx) + (bpf_get_func_arg_cnt(ctx) + 3) * sizeof(__u64);
}

/*
 * Since 6.19 a function with an fexit program jumps to its trampoline, and so leaves no address of
 * its own on the stack. The same series added this name (CONFIG_DYNAMIC_FTRACE_WITH_JMP).
 */
static __always_inline bool trampolines_may_jump(void)
{
	return bpf_core_enum_value_exists(enum bpf_text_poke_type, BPF_MOD_NOP);
}

/*
 * Reads the caller where the frame may be a word shorter, and corrects the slot. It has no return
 * value unless somebody has an fexit program there, and no address of the function after a jump.
 */
static __always_inline __u64 find_caller(__u64 function, __u64 *slot)
{
	__u64 words[2];

	if (settings.direct_loads) {
		words[0] = read_word(*slot - sizeof(__u64));
		words[1] = read_word(*slot);
	} else {
		bpf_probe_read_kernel(words, sizeof(words), (void *)*slot - sizeof(__u64));
	}
	if (is_entry_of(function, words[0]))
		return words[1];
	*slot -= sizeof(__u64);
	return words[0];
}

#endif
