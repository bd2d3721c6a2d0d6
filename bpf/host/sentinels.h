/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Programs that notice when the probes cannot see: a module that is used before its probes are
 * attached, ftrace being switched off, and a stack that a kretprobe spoils. The loader attaches
 * every program named notice_*.
 */
#ifndef RDMALIFE_SENTINELS_H
#define RDMALIFE_SENTINELS_H

#include <asm/unistd.h>

#include "inside.h"
#include "stack.h"
#include "unloads.h"

#define COUNT_ARRIVAL(module_name, ...)                                                \
	if (!bpf_strncmp(message.name, sizeof(message.name), #module_name)) {          \
		shared.kprobed[MODULE_##module_name].attached = false;                 \
		shared.arrivals[MODULE_##module_name].module = module;                 \
		__sync_fetch_and_add(&shared.arrivals[MODULE_##module_name].loads, 1); \
	}

/* It comes just before the module's init function. */
SEC("raw_tp/module_load")
int notice_module(struct bpf_raw_tracepoint_args *ctx)
{
	struct module_message message;
	__u64 module = ctx->args[0];

	__builtin_memset(&message, 0, sizeof(message));
	message.type = MESSAGE_MODULE;
	message.time = bpf_ktime_get_ns();
	bpf_probe_read_kernel_str(message.name, sizeof(message.name),
				  (void *)module + OFFSET(module, name));
	__sync_fetch_and_add(&shared.module_loads, 1);
	PROBED_MODULES(COUNT_ARRIVAL)
	if (bpf_ringbuf_output(&messages, &message, sizeof(message), 0))
		lose(LOSS_MODULES);
	return 0;
}

/* A tracer, this one too, takes references to a module without using it. */
static __always_inline bool is_attaching_probes(void)
{
	__u64 call = current_system_call();
	char comm[COMM_LEN];

	/* A kprobe is defined by a write to tracefs. */
	if (call == __NR_write && !bpf_get_current_comm(comm, sizeof(comm)))
		return STARTS_WITH(comm, "rdmalife");
	return call == __NR_bpf || call == __NR_perf_event_open;
}

/* Whoever opens a module's file or socket, or links to its functions, takes a reference to it. */
SEC("raw_tp/module_get")
int notice_reference(struct bpf_raw_tracepoint_args *ctx)
{
	for (int i = 0; i < NR_PROBED_MODULES; i++) {
		struct arrival *arrival = &shared.arrivals[i];

		if (arrival->module == ctx->args[0] && arrival->loads != arrival->probed &&
		    !is_attaching_probes())
			__sync_fetch_and_add(&arrival->references, 1);
	}
	return 0;
}

/* Elsewhere, kprobes do not go through ftrace. */
#if HAS_FENTRY
#include "layout_check.h"

/* The write that switches ftrace off still returns through its trampoline, and so is seen. */
SEC("fexit/proc_sys_write")
int notice_sysctl(__u64 *ctx)
{
	__u64 inode = READ_POINTER(as_number((void *)ctx[0]), kiocb, ki_filp, f_inode);
	__u64 entry = READ_POINTER(inode - OFFSET(proc_inode, vfs_inode), proc_inode, sysctl_entry);
	char name[16];
	int enabled;

	bpf_probe_read_kernel_str(name, sizeof(name),
				  (void *)READ_POINTER(entry, ctl_table, procname));
	if (bpf_strncmp(name, sizeof(name), "ftrace_enabled"))
		return 0;
	bpf_probe_read_kernel(&enabled, sizeof(enabled),
			      (void *)READ_POINTER(entry, ctl_table, data));
	if (!enabled)
		lose(LOSS_OUTAGES);
	return 0;
}

/*
 * In the stacks that x86 prints, a kretprobe's trampoline stands in place of the caller. This sends
 * the trampoline and then those callers, so that the loader can mend the kernel's report.
 */
static __noinline int send_hidden_callers(void)
{
	struct callers_message message = { MESSAGE_CALLERS, (__u32)bpf_get_current_pid_tgid(), 0 };
	__u64 count = 0, last_slot = 0;
	struct frames *frames;
	struct loan loan;

	frames = borrow_frames(&loan);
	if (!frames)
		return 0;
	*frames = (struct frames){};
	for_each_pending(node, bpf_get_current_task())
	{
		__u64 slot = read_word(node + PENDING_SLOT), moved = slot ^ last_slot;

		/*
		 * After a tail call, the older of two calls has the true address. This counts
		 * without a branch, which would double the verifier's work for each call.
		 */
		barrier_var(moved);
		moved |= -moved;
		barrier_var(moved);
		count += moved >> 63;
		last_slot = slot;
		frames->address[0] = read_word(slot);
		frames->address[bounded(count, MAX_FRAMES)] = read_word(node + PENDING_CALLER);
	}
	message.stack = count ? stack_id(frames) : 0;
	return_frames(&loan);
	return (int)bpf_ringbuf_output(&messages, &message, sizeof(message), 0);
}

/* An oops or a warning prints its stack here. */
SEC("fentry/show_regs")
int notice_registers(void *ctx)
{
	send_hidden_callers();
	return 0;
}

/* And so does a sanitizer, here. The stack may also be another task's. */
SEC("fentry/show_stack")
int notice_stack(void **ctx)
{
	if (!ctx[0])
		send_hidden_callers();
	return 0;
}
#endif

#endif
