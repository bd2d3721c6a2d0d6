// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "explain/aftermath.h"
#include "explain/causes.h"
#include "explain/distributions.h"
#include "explain/next_step.h"
#include "explain/vocabulary.h"
#include "explain/wording.h"
#include "kinds/kind.h"
#include "model/names.h"
#include "util/diag.h"
#include "util/text.h"

#define WHILE_IT_HANGS "Run it while the removal hangs."
#define TO_REPRODUCE "Run it while you reproduce this."
#define PASTE_THE_REST "Paste the rest too, as its stack is missing."
#define FIRST_REPORT "The first report of that boot matters more than this one."
#define NULL_ADVICE \
	"The log does not show whether the pointer was never set, or was cleared by a teardown. If the fault comes only with a disconnect, a reset or a removal, look at what that clears."

/* By the functions and modules that are each subsystem's own. */
static const char *const lists[][2] = {
	{ "smc smc_* smcr_* __smc*", "linux-s390@vger.kernel.org" },
	{ "nvme_* nvmet_*", "linux-nvme@lists.infradead.org" },
	{ "rpcrdma rpcrdma_* svc_rdma_* xprt_rdma_* frwr_*", "linux-nfs@vger.kernel.org" },
	{ "cifs ksmbd smbdirect smbd_* _smbd_* smb_direct_* smbdirect_*",
	  "linux-cifs@vger.kernel.org" },
	{ "rds rds_*", "netdev@vger.kernel.org" },
};

/* What can keep an object of each kind in use. */
static const char *const users[][2] = {
	{ "pd", "QPs, SRQs, MRs and address handles" },
	{ "cq srq", "QPs" },
	{ "qp", "pooled MRs" },
};

/* The name is a function's or a module's. */
static const char *list_of(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		if (is_listed(lists[i][0], name))
			return lists[i][1];
	return "linux-rdma@vger.kernel.org";
}

static const char *mailing_list(const struct explanation *answer, const struct facts *facts)
{
	const char *function = answer->caller ?: answer->function ?: "";

	if (ran_unloaded_code(facts))
		function = facts->report->unloaded;
	/* A freed work item is its function's, whoever freed it. */
	if (facts->report->foreign && *facts->report->worker)
		function = facts->report->worker;
	if (is_kind(facts, "netdev-wait") && !is_rdma(facts->report->tracked))
		return "netdev@vger.kernel.org";
	return list_of(function);
}

/* The name is the log's, and the command may be pasted into a shell. */
static const char *device_argument(const struct explanation *answer)
{
	const char *name = answer->device ?: "";

	return *name && *name != '-' &&
			       !name[strspn(
				       name,
				       "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-")] ?
		       name :
		       "DEVICE";
}

static bool is_too_old(const char *release)
{
	char *rest;
	long major = strtol(release, &rest, 10);

	return *rest == '.' && (major < 6 || (major == 6 && strtol(rest + 1, NULL, 10) < 1));
}

static bool needs_x86(const char *command)
{
	return command && (strstr(command, " --heap") || strstr(command, " --watch-netdev") ||
			   starts_with(command, "rdmalife modules"));
}

/* Why that command cannot run on the log's machine, or NULL if nothing shows that. */
static const char *obstacle(struct pool *pool, const struct facts *facts, const char *command)
{
	const struct log_report *report = facts->report;

	if (is_too_old(facts->release))
		return pool_printf(pool,
				   "Linux %.*s cannot be traced: rdmalife needs 6.1 or later.",
				   (int)strspn(facts->release, "0123456789."), facts->release);
	if (report->architecture && !text_is(report->architecture, "arm64"))
		return pool_printf(pool,
				   "This machine is %s, and rdmalife traces only x86-64 and arm64.",
				   report->architecture);
	if ((report->architecture || passes_through(&facts->stack, "__arm64_sys_* el0_* el0t_*")) &&
	    needs_x86(command))
		return "This machine is arm64, and the mode of rdmalife that would see this needs x86-64.";
	if (facts->boot.vendor && starts_with(command, "rdmalife modules"))
		return "The checked modules do not fit a vendor's RDMA stack.";
	return NULL;
}

static bool is_stale_access(const struct explanation *answer, const struct facts *facts)
{
	enum fault fault = facts->report->fault;

	return fault == FAULT_FREED || fault == FAULT_FREED_TWICE || fault == FAULT_LIST_POISON ||
	       (fault == FAULT_UNKNOWN && is_kind(facts, "gpf page-fault list refcount slub")) ||
	       (fault == FAULT_NULL && answer->during);
}

/* NULL unless the report is of an object whose destruction came too early, or was refused. */
static const char *advice_on_users(struct pool *pool, const struct explanation *answer,
				   const struct facts *facts)
{
	const struct log_report *report = facts->report;
	bool in_destroy = facts->warning &&
			  passes_through(&report->place, "ib_free_cq ib_destroy_* ib_dealloc_pd*");

	if (!answer->object || !(report->refused || in_destroy))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(users); i++)
		if (is_listed(users[i][0], answer->object))
			return pool_printf(
				pool,
				"%s that the %s that use this %s are all destroyed before it%s%s%s.",
				answer->evidence.count ?
					"Check" :
					"Look earlier in the log for an error of the device, which can make a destruction fail. If there is none, check",
				users[i][1], answer->object,
				answer->caller ? ", starting from " : "", answer->caller ?: "",
				answer->caller ? "()" : "");
	return NULL;
}

static struct next_step plain_step(struct pool *pool, const struct explanation *answer,
				   const struct facts *facts)
{
	bool hangs = text_is(answer->rule, "stuck-teardown");

	if (hangs && passes_through(&facts->stack, "ib_uverbs_remove_one"))
		return (struct next_step){
			"fuser -v /dev/infiniband/uverbs*",
			"A process has the device open, and the removal ends when that closes it. If the file has already gone, 'lsof | grep uverbs' finds the process."
		};
	if (hangs && passes_through(&facts->stack, "cma_remove_one cma_process_remove"))
		return (struct next_step){
			"fuser -v /dev/infiniband/rdma_cm",
			"The removal waits for an id of rdma_cm. If no process has one, a module does: stop the NVMe, NFS or other sessions on the device."
		};
	if (hangs && is_kind(facts, "netdev-wait"))
		return (struct next_step){
			pool_printf(pool,
				    "grep -sx %s /sys/class/infiniband/*/ports/*/gid_attrs/ndevs/*",
				    device_argument(answer)),
			"That shows the GID entries that hold it. If there is none, a kernel with CONFIG_NET_DEV_REFCNT_TRACKER names most other holders."
		};
	if (hangs || is_hang(facts))
		return (struct next_step){
			"echo w >/proc/sysrq-trigger",
			"That logs every blocked task. The one that blocked first is usually the cause."
		};
	if (text_is(answer->rule, "leak") && (is_kind(facts, "slub") || facts->report->foreign))
		return (struct next_step){
			NULL,
			"Boot with slub_debug=U, and the report then says who allocated each object."
		};
	if (text_is(answer->rule, "leak") && !is_kind(facts, "kmemleak"))
		return (struct next_step){
			"rdma resource show",
			"Run it just before the device is removed, to see what is left on it."
		};
	if (ran_unloaded_code(facts))
		return (struct next_step){
			NULL,
			"Check that the module's exit cancels or waits for all that it has started, and calls rcu_barrier() if it uses call_rcu()."
		};
	if (is_stale_access(answer, facts) && !answer->freed_by && !is_kind(facts, "kasan") &&
	    !facts->report->foreign)
		return (struct next_step){
			NULL,
			"Reproduce it on a kernel with KASAN, or booted with slub_debug=FZPU, to learn who freed the memory."
		};
	if (facts->report->fault == FAULT_NULL && !answer->known_bug)
		return (struct next_step){ NULL, NULL_ADVICE };
	return (struct next_step){ NULL, advice_on_users(pool, answer, facts) };
}

static struct next_step step_for_hang(struct pool *pool, const struct explanation *answer,
				      const struct facts *facts)
{
	unsigned int kind = number_of(answer->object, kind_name, NR_KINDS);
	const char *device = device_argument(answer);

	if (!answer->rule && has_frame(&facts->stack, is_lock_wait))
		return (struct next_step){
			"rdmalife holders",
			"The task waits for a lock. This shows whether a teardown that is stuck has it."
		};
	if (!answer->rule)
		return (struct next_step){
			"rdmalife holders",
			"While it hangs, this shows the tasks that sleep in RDMA code, and any teardown that they wait for."
		};
	if (facts->ulp && (kind == NR_KINDS || !kinds[kind]->holders_helps))
		return (struct next_step){
			"rdmalife holders",
			"While it hangs, this shows the other tasks that sleep in RDMA code."
		};
	if (kind == NR_KINDS || !kinds[kind]->holders_helps)
		return (struct next_step){
			"rdmalife trace -o trace.json",
			"Start it before you reproduce this. It reports the teardown with the object's owner and timeline."
		};
	return (struct next_step){
		text_is(device, answer->device) ? pool_printf(pool, "rdmalife holders %s", device) :
						  "rdmalife holders",
		kinds[kind]->waits_for == WAITS_FOR_REFERENCES ? WHILE_IT_HANGS
			" To name a leak, have 'rdmalife trace --watch-netdev' running beforehand." :
								 WHILE_IT_HANGS
	};
}

static const char *heap_command(struct pool *pool, const struct facts *facts, const char *more)
{
	if (facts->module && !is_rdma_module(facts->module))
		return pool_printf(pool, "rdmalife trace --heap-module %s%s", facts->module, more);
	return pool_printf(pool, "rdmalife trace --heap%s", more);
}

/* Only on Debian does `make kmod` fetch the source. ib_core is swapped only with its drivers. */
static const char *how_to_build(struct pool *pool, const struct facts *facts)
{
	const char *source = distribution_of(facts->release)->source;
	const char *provider = facts->report->provider;
	bool is_soft = passes_through(&facts->stack, "rxe_* __rxe_* siw_*");

	return pool_printf(
		pool, "Run 'make kmod CHECKED=1%s%s%s' first%s%s.%s", *provider ? " MODULES=+" : "",
		provider, source ? " KSRC=SOURCE" : "", source ? ", where SOURCE is " : "",
		source ?: "",
		*provider || is_soft ?
			"" :
			" Under a hardware adapter, add its driver, as in MODULES=+mlx5_ib, or ib_core stays stock.");
}

static struct next_step step_for_stale_access(struct pool *pool, const struct facts *facts)
{
	const char *kernel = is_kind(facts, "kasan") ? " They need a kernel without KASAN." : "";

	if (is_kind(facts, "checked"))
		return (struct next_step){
			NULL,
			"The checked modules made this report, and its stacks are what a fix needs. Look for what should have kept the memory until the access, or cleared the pointer at the free."
		};
	if (facts->module && !has_checked_build(facts->module))
		return (struct next_step){
			"rdmalife modules flags",
			pool_printf(
				pool,
				"Build %s with those arguments to make. It then reports each access to memory that it has freed, on a stock kernel. %s",
				facts->module, how_to_build(pool, facts))
		};
	return (struct next_step){
		"rdmalife modules load --checked && rdmalife trace -o trace.json",
		pool_printf(
			pool,
			"%s Then reproduce this. No probe follows this memory, but the checked modules report every stale access.%s",
			how_to_build(pool, facts), kernel)
	};
}

static struct next_step own_step(struct pool *pool, const struct explanation *answer,
				 const struct facts *facts)
{
	/* The RDMA core keeps a GID entry for its device, so --leaks never reports one. */
	bool is_followed = answer->object && !is_listed("allocation gid_entry", answer->object);
	const char *on_users = advice_on_users(pool, answer, facts);

	if (answer->stack_missing && !is_rdma(&facts->stack) && answer->evidence.count)
		return (struct next_step){ NULL, PASTE_THE_REST };
	if (ran_unloaded_code(facts))
		return (struct next_step){
			"rdmalife trace -o trace.json",
			"Run it while you unload the module. It reports what that leaves behind, before any of it runs."
		};
	if (text_is(answer->rule, "ref-underflow"))
		return (struct next_step){ pool_printf(pool, "rdmalife trace --watch-netdev %s",
						       device_argument(answer)),
					   TO_REPRODUCE };
	if (text_is(answer->rule, "stuck-teardown") || is_hang(facts))
		return step_for_hang(pool, answer, facts);
	if (text_is(answer->rule, "leak"))
		return (struct next_step){ is_followed ? "rdmalife trace --leaks -- COMMAND" :
							 heap_command(pool, facts,
								      " --repeat 3 -- COMMAND"),
					   "COMMAND is whatever reproduces this." };
	if (facts->report->foreign)
		return (struct next_step){ heap_command(pool, facts, ""), TO_REPRODUCE
					   " It reports the free, with the allocation's stack." };
	if (on_users)
		return (struct next_step){
			"rdmalife trace --leaks -- COMMAND",
			pool_printf(
				pool,
				"%s With a COMMAND that sets up and tears down, the trace names each QP, SRQ or MR that is left, and who made it.",
				on_users)
		};
	if (facts->report->fault == FAULT_LOCKING)
		return (struct next_step){
			NULL,
			"rdmalife does not check locking. Keep the whole report, as the fix depends on each stack in it."
		};
	if (facts->warning && answer->object)
		return (struct next_step){
			"rdmalife trace --leaks -- COMMAND",
			"COMMAND is whatever reproduces this. The trace gives the object's timeline, and what is left alive."
		};
	/* A teardown on the stack does not prove that its object is the one at fault. */
	if (is_stale_access(answer, facts) &&
	    (!answer->object || (answer->during && !answer->known_bug)))
		return step_for_stale_access(pool, facts);
	if (answer->object)
		return (struct next_step){ "rdmalife trace -o trace.json", TO_REPRODUCE };
	if (facts->report->fault == FAULT_NULL)
		return (struct next_step){ NULL, NULL_ADVICE };
	if (facts->report->headless)
		return (struct next_step){
			NULL, "Paste the lines above this stack too, as they say what went wrong."
		};
	if (answer->stack_missing)
		return (struct next_step){ NULL, PASTE_THE_REST };
	return (struct next_step){
		NULL,
		"Nothing in it points to a lifetime bug, so no mode of rdmalife is likely to add to it."
	};
}

/* A vendor's modules often have no BTF, so the plain step is given as well. */
static const char *advice_without_btf(struct pool *pool, const struct explanation *answer,
				      const struct facts *facts)
{
	const char *plain = plain_step(pool, answer, facts).command;

	return join_sentences(
		pool,
		"That needs BTF in the vendor's modules, and 'rdmalife doctor' says whether they have it.",
		plain ? pool_printf(pool, "If not, run '%s'.", plain) : NULL);
}

static struct next_step step_on_this_machine(struct pool *pool, const struct explanation *answer,
					     const struct facts *facts)
{
	struct next_step step = own_step(pool, answer, facts);
	const char *why_not = is_other_check(facts) ? NULL : obstacle(pool, facts, step.command);

	if (why_not) {
		step = plain_step(pool, answer, facts);
		step.advice = join_sentences(pool, why_not, step.advice);
	} else if (facts->boot.vendor && step.command) {
		step.advice =
			join_sentences(pool, step.advice, advice_without_btf(pool, answer, facts));
	}
	if (facts->ulp && !has_frame(&facts->stack, is_lock_wait))
		step.advice = join_sentences(pool, step.advice, facts->ulp->advice);
	if (answer->stack_missing && !strstr(step.advice, PASTE_THE_REST))
		step.advice = join_sentences(pool, PASTE_THE_REST, step.advice);
	if (facts->report->fallout)
		step.advice = join_sentences(pool, step.advice, FIRST_REPORT);
	return step;
}

static const char *whom_to_tell(struct pool *pool, const struct explanation *answer,
				const struct facts *facts)
{
	const char *module = facts->module;

	if (!answer->mailing_list)
		return "Report it to the vendor of the RDMA stack, as the kernel's lists do not take reports on that.";
	if (answer->command || (answer->stack_missing && !is_rdma(&facts->stack)))
		return NULL;
	if (module && text_is(list_of(module), answer->mailing_list))
		return pool_printf(pool, "Report it to the maintainers of %s, at %s.", module,
				   answer->mailing_list);
	return pool_printf(pool, "Report it to %s.", answer->mailing_list);
}

void add_next_step(struct pool *pool, struct explanation *answer, const struct facts *facts)
{
	struct next_step step = facts->cause ? step_for_cause(pool, facts) :
					       step_on_this_machine(pool, answer, facts);
	const char *list =
		facts->cause ? mailing_list_for_cause(facts) : mailing_list(answer, facts);

	answer->command = step.command;
	answer->mailing_list = facts->boot.vendor ? NULL : list;
	answer->advice =
		join_sentences(pool, step.advice, list ? whom_to_tell(pool, answer, facts) : NULL);
	prepare_for_crash(pool, answer, facts, !obstacle(pool, facts, NULL));
}
