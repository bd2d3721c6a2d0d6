/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that the programs assume about the kernel: the fields that they read, which CO-RE finds at
 * load time, and the differences between kernels.
 *
 * The widths of the numbers below are only examples. READ_NUMBER() asks the kernel for the true
 * one, and libbpf corrects a direct load of an unsigned field.
 */
#ifndef RDMALIFE_KERNEL_H
#define RDMALIFE_KERNEL_H

#include <stdbool.h>
#include <linux/bpf.h>
#include <linux/errno.h>
#include <linux/ptrace.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_tracing.h>

#include "channel.h"
#include "peek.h"

extern const volatile struct settings settings;

#define PF_KTHREAD 0x00200000
#define MAX_ERRNO 4095
#define MUTEX_FLAGS 7ULL
#define NETDEV_HASHENTRIES 256
#define NETREG_UNREGISTERING 2
#define SMC_V2 2
#define FENTRY_CALL_SIZE 5
#define ENDBR_SIZE 4
/* With KASAN; without, it is half that. */
#define MAX_THREAD_SIZE 32768

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

/* clang-format off */
typedef struct { int counter; } atomic_t;
typedef struct { long long counter; } atomic64_t;
typedef struct refcount_struct { atomic_t refs; } refcount_t;
struct list_head { struct list_head *next, *prev; };
struct hlist_node { struct hlist_node *next; };
struct hlist_head { struct hlist_node *first; };
struct llist_node { struct llist_node *next; };
struct llist_head { struct llist_node *first; };
struct callback_head { void *next; };
struct work_struct { void *func; };
struct mutex { atomic64_t owner; };
struct kref { refcount_t refcount; };
struct kobject { struct kref kref; };
struct device { struct kobject kobj; };
struct ns_common { unsigned int inum; };
struct net { struct ns_common ns; struct hlist_head *dev_index_head; };
struct nsproxy { struct net *net_ns; };
struct thread_struct { unsigned long sp; };
struct sched_info { unsigned long long last_arrival; };
struct rethook_node { struct llist_node llist; unsigned long frame; };
struct unwind_state { unsigned long *next_bp; };
struct ib_client { const char *name; };
struct ib_event_handler { void *handler; };
struct ib_gid_attr { struct net_device *ndev; };
/* The source says "rcu_head", which is a macro. */
struct roce_gid_ndev_storage { struct callback_head callback_head; struct net_device *ndev; };
enum rdma_restrack_type { RDMA_RESTRACK_CQ = 1 };
struct rdma_restrack_entry { bool valid; enum rdma_restrack_type type; };
struct ib_qp { struct list_head rdma_mrs; struct ib_qp *real_qp; struct rdma_restrack_entry res; };
struct ib_cq { unsigned int cqe_used; atomic_t usecnt; struct rdma_restrack_entry res; };
struct ib_qp_init_attr { struct ib_cq *send_cq; };
struct delayed_work { struct work_struct work; };
struct smc_init_info_smcrv2 { struct smc_ib_device *ib_dev_v2; };
struct smc_init_info { struct smc_ib_device *ib_dev; struct smc_init_info_smcrv2 smcrv2; };
struct inode { __u32 i_rdev; unsigned short i_mode; };
struct file { struct inode *f_inode; };
struct kiocb { struct file *ki_filp; };
struct ctl_table { const char *procname; void *data; };
struct proc_inode { struct ctl_table *sysctl_entry; struct inode vfs_inode; };
struct module { char name[56]; };
struct cma_work { struct rdma_id_private *id; };
struct ib_cm_id { void *context; };
struct iw_cm_id { void *context; };
enum rdma_cm_event_type { RDMA_CM_EVENT_ADDR_RESOLVED };
struct rdma_cm_event { enum rdma_cm_event_type event; };
enum rdma_cm_state { RDMA_CM_ADDR_BOUND = 7 };
/* For its first word, which is a plain number. */
struct pt_regs___word { unsigned long r15; };
enum bpf_text_poke_type { BPF_MOD_NOP };
/* clang-format on */

struct task_struct {
	unsigned int flags;
	int pid;
	int tgid;
	int on_cpu;
	int exit_state;
	__u64 start_time;
	struct task_struct *group_leader;
	char comm[16];
	struct nsproxy *nsproxy;
	struct sched_info sched_info;
	struct llist_head rethooks;
	struct thread_struct thread;
};

struct net_device {
	char name[16];
	int ifindex;
	int *pcpu_refcnt; /* only with CONFIG_PCPU_DEV_REFCNT */
	const unsigned char *dev_addr;
	struct hlist_node index_hlist;
	struct list_head napi_list;
	__u8 reg_state;
};

/* As in 6.1. By 6.12 it is a __u8, so that it can be read without a lock. */
struct net_device___enum_state {
	enum {
		NETREG_UNINITIALIZED
	} reg_state : 8;
};

struct ib_device {
	char name[64];
	struct list_head event_handler_list;
	struct device dev;
};

struct rdma_cm_id {
	void *context;
	void *event_handler;
	struct work_struct net_work;
};

/* "id" is its first member, so a pointer to either is the same number. */
struct rdma_id_private {
	struct rdma_cm_id id;
	void *bind_list;
	struct list_head id_list_entry;
	struct list_head mc_list;
	enum rdma_cm_state state;
	refcount_t refcount;
	struct mutex handler_mutex;
	__u8 reuseaddr;
	struct rdma_restrack_entry res;
};

struct ucma_context {
	refcount_t ref;
	struct rdma_cm_id *cm_id;
	struct list_head mc_list;
	struct work_struct close_work;
};

struct smc_ib_device {
	struct list_head list;
	struct ib_device *ibdev;
	struct ib_event_handler event_handler;
	struct work_struct port_event_work;
};

struct smc_link_group {
	struct delayed_work free_work;
	struct work_struct terminate_work;
	refcount_t refcnt;
	bool is_smcd;
	__u8 smc_version;
	struct list_head sndbufs[1];
};

#pragma clang attribute pop

/*
 * Addresses are plain numbers here: the object may be freed, so nothing is loaded directly. A read
 * that fails gives 0. Each field but the last is a pointer, which is followed.
 */
#define READ_POINTER(address, type, ...)                                          \
	({                                                                        \
		/* BPF_CORE_READ() would relocate the fields in "address" too. */ \
		struct type *read_from = (struct type *)(address);                \
		const void *read_pointer = BPF_CORE_READ(read_from, __VA_ARGS__); \
                                                                                  \
		(__u64) read_pointer;                                             \
	})
/* A number has the width that the running kernel gives it, and may be a bit field there. */
#define READ_NUMBER(address, type, field)                                  \
	({                                                                 \
		struct type *number_from = (struct type *)(address);       \
                                                                           \
		(__s64) BPF_CORE_READ_BITFIELD_PROBED(number_from, field); \
	})
#define OFFSET(type, field) __builtin_preserve_field_info(((struct type *)0)->field, 0)

/* Since 6.2. A load through its result gives 0 on a fault, at a tenth of a helper's cost. */
extern void *bpf_rdonly_cast(const void *address, __u32 type_id) __ksym __weak;

static __always_inline __u64 read_word(__u64 address)
{
	const struct pt_regs___word *direct;
	__u64 word;

	if (settings.direct_loads) {
		direct = bpf_rdonly_cast((void *)address,
					 bpf_core_type_id_kernel(struct pt_regs___word));
		return direct->r15;
	}
	bpf_probe_read_kernel(&word, sizeof(word), (void *)address);
	return word;
}

/* The swap does nothing on x86, but the verifier takes its result for a plain number. */
static __always_inline __u64 as_number(const void *pointer)
{
	__u64 number = (__u64)pointer;

	asm volatile("%0 = le64 %0" : "+r"(number));
	return number;
}

/* A quarter of the cost of bpf_get_current_comm(). The bytes past the NUL may be anything. */
static __always_inline void copy_comm(char *comm, const struct task_struct *task)
{
	const __u64 *words = (const __u64 *)task->comm;

	((__u64 *)comm)[0] = words[0];
	((__u64 *)comm)[1] = words[1];
}

/* Where the current task's frames end. An address that is not just below is on another stack. */
static __always_inline __u64 stack_top(void)
{
	return as_number((void *)bpf_task_pt_regs(bpf_get_current_task_btf()));
}

/* As Ubuntu's kernels do. Debian's use ORC. */
static __always_inline bool unwinds_by_frame_pointer(void)
{
	return bpf_core_field_exists(((struct unwind_state *)0)->next_bp);
}

static __always_inline bool is_err_or_null(__u64 address)
{
	return !address || address >= (__u64)-MAX_ERRNO;
}

/* Memory that another type has reused is most unlikely to pass for a list's head. */
static __always_inline bool is_list(__u64 head)
{
	return READ_POINTER(head, list_head, next, prev) == head;
}

static __always_inline int netdev_state(__u64 netdev)
{
	if (bpf_core_field_exists(((struct net_device___enum_state *)0)->reg_state))
		return (int)READ_NUMBER(netdev, net_device___enum_state, reg_state);
	return (int)READ_NUMBER(netdev, net_device, reg_state);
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

/* Whether a kretprobe still waits for the call whose return address was in this slot. */
static __always_inline bool kretprobe_pending(__u64 task, __u64 slot)
{
	__u64 node = READ_POINTER(task, task_struct, rethooks.first);

	for (int i = 0; i < 4 && node; i++) {
		if ((__u64)READ_NUMBER(node - OFFSET(rethook_node, llist), rethook_node, frame) ==
		    slot)
			return true;
		node = READ_POINTER(node, llist_node, next);
	}
	return false;
}

/* The least number of calls that one kretprobe can follow at once (register_kretprobe()). */
static __always_inline int kretprobe_instances(__u32 nr_cpus)
{
	return nr_cpus > 5 ? (int)(2 * nr_cpus) : 10;
}

#endif
