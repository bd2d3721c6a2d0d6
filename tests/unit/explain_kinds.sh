#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# rdmalife explain, on a small made-up log for each kind of message, abridgement and next step.
. "$(dirname "$0")/../selftests/lib.sh"
. tests/unit/explain_checks

one "a warning's header alone" '.function == "ib_dealloc_pd_user" and .object == "pd" and .in_scope' <<'END'
WARNING: CPU: 0 PID: 9 at drivers/infiniband/core/verbs.c:345 ib_dealloc_pd_user+0x9/0x80 [ib_core]
END
one "the header of 6.19" '.function == "cma_exit_net" and .object == "cm_id" and .rule == "leak"' <<'END'
WARNING: drivers/infiniband/core/cma.c:5500 at cma_exit_net+0x4/0x70 [rdma_cm], CPU#1: kworker/u8:0/12
END
one "a header for each inlined function" '.function == "gid_table_release_one" and .device == "siw0" and .usage_count == 3 and .rule == "leak"' <<'END'
GID entry ref leak for dev siw0 index 1 ref=3
WARNING: CPU: 1 PID: 8 at drivers/infiniband/core/cache.c:809 release_gid_table drivers/infiniband/core/cache.c:806 [inline]
WARNING: CPU: 1 PID: 8 at drivers/infiniband/core/cache.c:809 gid_table_release_one+0x3/0x40 drivers/infiniband/core/cache.c:886
Call Trace:
 ib_device_release+0xd/0x1e0 drivers/infiniband/core/device.c:498
END
all "two warnings stay two" 'map(.object) == ["cq", "qp"] and .[1].caller == "acme_stop"' <<'END'
WARNING: CPU: 0 PID: 9 at drivers/infiniband/core/cq.c:367 ib_cq_pool_cleanup+0x1/0x50 [ib_core]
WARNING: CPU: 0 PID: 9 at drivers/infiniband/core/verbs.c:2000 ib_destroy_qp_user+0x1/0x50 [ib_core]
Call Trace:
 acme_stop+0x1/0x2 [acme]
END
all "each leaked resource" 'map([.object, .owner, .device, .rule]) == [["pd", "acme", "hca1", "leak"], ["uverbs_file", "mpirun", "hca1", "leak"]]' <<'END'
infiniband hca1: BUG: RESTRACK detected leak of resources
restrack: Kernel PD object allocated by acme is not freed
restrack: User CTX object allocated by mpirun is not freed
END
one "a refused destruction" '.object == "srq" and .kind == "warning" and .function == "acme_stop" and .in_scope' <<'END'
Destroy of kernel SRQ shouldn't fail
WARNING: CPU: 2 PID: 5 at include/rdma/ib_verbs.h:3600 acme_stop+0x1/0x2 [acme]
END
one "rxe's own error" '.object == "mr" and .in_scope' <<<'rxe0: mr#12 rxe_dereg_mr: cleanup failed, err = -110'
one "kmemleak" '.rule == "leak" and .allocated_by == "acme_rdma_open" and .command == "rdmalife trace --heap-module acme --repeat 3 -- COMMAND"' <<'END'
unreferenced object 0xffff888001020300 (size 64):
  comm "acme", pid 40, jiffies 4294900000
  backtrace (crc 1a2b3c4d):
    __kmalloc_cache_noprof+0x1/0x2
    acme_rdma_open+0x1/0x2 [acme]
    cma_cm_event_handler+0x1/0x2 [rdma_cm]
END
gone='.in_scope and (.stack_missing | not) and .function == null and (.summary | test("unloaded was rpcrdma"))'
one "the code of a module that has gone" "$gone"' and .command == "rdmalife trace -o trace.json" and .mailing_list == "linux-nfs@vger.kernel.org"' <<'END'
BUG: unable to handle page fault for address: ffffffffc0100070
RIP: 0010:0xffffffffc0100070
Call Trace:
 ? process_one_work+0x1/0x2
Modules linked in: rdma_cm ib_core [last unloaded: rpcrdma]
END
one "where the kernel has filled it with traps" "$gone" <<'END'
Oops: int3: 0000 [#1] SMP NOPTI
RIP: 0010:0xffffffffc0100071
Modules linked in: ib_core [last unloaded: rpcrdma(OE)]
END
one "and on arm64" "$gone" <<'END'
Unable to handle kernel paging request at virtual address ffff80007a000070
Modules linked in: ib_core [last unloaded: rpcrdma]
pc : 0xffff80007a000070
lr : process_one_work+0x1/0x2
END
one "another module's is out of scope" '(.in_scope or .stack_missing | not) and (.summary | test("unloaded was e1000"))' <<'END'
BUG: unable to handle page fault for address: ffffffffc0100070
RIP: 0010:0xffffffffc0100070
Modules linked in: ib_core [last unloaded: e1000]
END
one "a call through NULL is not blamed on an unloading" '(.in_scope | not) and (.summary | test("unloaded") | not)' <<'END'
BUG: kernel NULL pointer dereference, address: 0000000000000000
RIP: 0010:0x0
Modules linked in: ib_core [last unloaded: rpcrdma]
END
one "pending work" '.rule == "free-while-in-use" and .command == "rdmalife trace --heap"' <<'END'
ODEBUG: free active (active state 0) object: ffff888001020300 object type: work_struct hint: smc_link_down_work+0x0/0x40 [smc]
WARNING: CPU: 0 PID: 7 at lib/debugobjects.c:514 debug_print_object+0x1/0x2
Call Trace:
 debug_check_no_obj_freed+0x1/0x2
 kfree+0x1/0x2
 smc_lgr_put+0x1/0x2 [smc]
END
one "a lock's owner and its stack" '.holders == ["ip:77"] and .in_scope and (.summary | test("cma_remove_one"))' <<'END'
INFO: task sshd:50 blocked for more than 120 seconds.
Call Trace:
 schedule+0x1/0x2
 __mutex_lock+0x1/0x2
 rtnetlink_rcv_msg+0x1/0x2
INFO: task sshd:50 is blocked on a mutex likely owned by task ip:77.
task:ip state:D stack:0 pid:77 tgid:77 ppid:1
Call Trace:
 wait_for_completion+0x1/0x2
 cma_remove_one+0x1/0x2 [rdma_cm]
END
all "fallout, by the taint" 'map(.fallout) == [false, true]' <<'END'
BUG: KASAN: slab-use-after-free in rxe_a+0x1/0x2
CPU: 0 PID: 5 Comm: a Tainted: G        W  OE      6.8.0 #1
BUG: KASAN: slab-use-after-free in rxe_b+0x1/0x2
CPU: 0 PID: 5 Comm: a Tainted: G    B   W  OE      6.8.0 #1
END
one "names alone, and no heading" '.function == "siw_query_port" and .object == "qp" and .freed_by == "ib_destroy_qp_user"' <<'END'
BUG: KASAN: slab-use-after-free in siw_query_port
 siw_query_port [siw]
 ib_query_port
Allocated by task 1:
 kasan_save_stack
 ...
 create_qp()
Freed by task 2:
 kfree
 -> ib_destroy_qp_user

Thanks
END
one "who handed it to RCU" '.freed_by == "acme_drop"' <<'END'
BUG: KASAN: use-after-free in ib_query_port+0x1/0x2
Freed by task 0:
 kfree+0x1/0x2
 rcu_do_batch+0x1/0x2
Last potentially related work creation:
 kvfree_call_rcu+0x1/0x2
 kobject_put+0x1/0x2
 acme_drop+0x1/0x2
END
one "a fault inside a teardown" '.during == "cq" and .object == "cq" and .rule == null and .command == "rdmalife modules flags"' <<'END'
BUG: kernel NULL pointer dereference, address: 0000000000000010
RIP: 0010:acme_ib_destroy_cq+0x1/0x2 [acme_ib]
 ib_free_cq+0x1/0x2 [ib_core]
END
one "list poison less an offset" '(.summary | test("list poison")) and (.command | test("--checked"))' <<'END'
general protection fault, probably for non-canonical address 0xdeacffffffffff38: 0000 [#1] SMP
RIP: 0010:smc_lgr_walk+0x1/0x2 [smc]
END
one "the poison of a deletion is none" '.summary | test("poison") | not' <<'END'
general protection fault: 0000 [#1] SMP
RIP: 0010:smc_lgr_walk+0x1/0x2 [smc]
RAX: dead000000000122 RBX: dead000000000100
END
one "holds, and not puts" '.holders == ["acme_bind"]' <<'END'
unregister_netdevice: waiting for eth3 to become free. Usage count = 2
Call trace for eth3[1] +1 at
     acme_bind+0x1/0x2
Call trace for eth3[2] -1 at
     acme_other+0x1/0x2
END
one "a wait that is in no teardown" '.command == "rdmalife holders" and .mailing_list == "linux-nfs@vger.kernel.org"' <<'END'
INFO: task mount:5 blocked for more than 120 seconds.
Call Trace:
 schedule+0x1/0x2
 rpcrdma_xprt_connect+0x1/0x2 [rpcrdma]
END
one "KASAN's header for each inlined function" '.function == "cma_cancel_operation" and (.summary | test("taken off its list"))' <<'END'
BUG: KASAN: wild-memory-access in list_del include/linux/list.h:140 [inline]
BUG: KASAN: wild-memory-access in cma_cancel_operation+0x1/0x2 drivers/infiniband/core/cma.c:1700
Write of size 8 at addr dead000000000108 by task a/3
END
for pair in smbd_reconnect:cifs rtrs_srv_rdma_done:rtrs_server irdma_cq_poll:irdma; do
	one "${pair#*:}, built in" ".command == \"rdmalife modules flags\" and (.advice | test(\"Build ${pair#*:} \"))" \
		<<<"BUG: KASAN: slab-use-after-free in ${pair%:*}+0x1/0x2"
done
one "a KASAN kernel cannot have the checked modules" '.advice | test("without KASAN")' \
	<<<'BUG: KASAN: slab-use-after-free in isert_put_conn+0x1/0x2 [ib_isert]'
one "the caller of a leaf on s390" '.function == "mlx5_ib_post_recv"' <<'END'
Oops: 003b ilc:2 [#1] SMP
Krnl PSW : 0404c00180000000 0000000000700000 (memcpy+0x2/0x40)
Call Trace:
([<000003ff81000000>] mlx5_ib_post_recv+0x1/0x2 [mlx5_ib])
 [<000003ff80400000>] smc_wr_rx_post_init+0x1/0x2 [smc]
END
one "an address on POWER is no module, and the release may come first" '.kernel == "6.4.0.ppc64le" and (.advice | test("c0000") | not)' <<'END'
CPU: 5 PID: 50 Comm: kworker/u16:0 Tainted: G           OE      6.4.0.ppc64le #1
Call Trace:
[c000000011110c40] [c008000002220c88] ib_cq_poll_work+0x4/0xb0 [ib_core]
[c000000011110c70] [c000000000170000] process_one_work+0x4/0x5c0
END
one "frames below the registers, with no heading" '.function == "rdma_put_gid_attr" and .during == "qp"' <<'END'
Workqueue: acme acme_reap [acme]
RIP: 0010:rdma_put_gid_attr+0x1/0x2 [ib_core]
RSP: 0018:ffffb00000000de8 EFLAGS: 00010202
 ib_destroy_qp+0x1/0x2 [ib_core]
END
one "the taint's second line has no release" '.kernel == "6.12.3" and .fallout' <<'END'
WARNING: CPU: 0 PID: 9 at drivers/infiniband/core/cq.c:367 ib_cq_pool_cleanup+0x1/0x50 [ib_core]
CPU: 0 UID: 0 PID: 9 Comm: a Tainted: G      D            6.12.3 #1
Tainted: [D]=DIE
Hardware name: QEMU Ubuntu 24.04 PC
END
one "only the freed work item names its owner" '.known_bug.name == "smc-port-worker" and .mailing_list == "linux-s390@vger.kernel.org"' <<'END'
ODEBUG: free active (active state 0) object type: work_struct hint: smc_ib_port_event_work+0x0/0x40
WARNING: CPU: 0 PID: 7 at lib/debugobjects.c:514 debug_print_object+0x1/0x2
Workqueue: events_unbound ib_unregister_work
Call Trace:
 kfree+0x1/0x2
 remove_client_context+0x1/0x2
END
for header in 'WARNING: possible circular locking dependency detected' \
	'WARNING: CPU: 0 PID: 8 at kernel/workqueue.c:2600 check_flush_dependency+0x1/0x2'; do
	one "a deadlock is no lifetime bug: ${header##* }" '.function == "acme_destroy_qp" and .object == null and .command == null' <<END
$header
Call Trace:
 flush_work+0x1/0x2
 acme_destroy_qp+0x1/0x2 [acme]
 ib_destroy_qp_user+0x1/0x2 [ib_core]
END
done
one "lockdep's locks, decoded, and no backtrace" '.function == "ucma_close" and .object == null and .command == null and
	(.summary | test("conflicting orders.*takes &file->mut in ucma_close.*already taken sk_lock-AF_SMC in smc_bind"))' <<'END'
WARNING: possible circular locking dependency detected
a/7 is trying to acquire lock:
ffff888001020300 (&file->mut){+.+.}-{4:4}, at: ucma_close+0x1/0x2 drivers/infiniband/core/ucma.c:1800
but task is already holding lock:
ffff888001020400 (sk_lock-AF_SMC){+.+.}-{0:0}, at: lock_sock include/net/sock.h:1600 [inline]
ffff888001020400 (sk_lock-AF_SMC){+.+.}-{0:0}, at: smc_bind+0x1/0x2 net/smc/af_smc.c:400
END
one "only the last link of a chain is the task's stack" '.function == "smc_stop" and .during == null and
	(.summary | endswith("takes (wq_completion)acme.")) and (.advice | test("of smc, at linux-s390"))' <<'END'
[ INFO: possible circular locking dependency detected ]
a/7 is trying to acquire lock:
 ((wq_completion)acme){+.+.+.}, at: [<ffffffff81000000>] flush_workqueue+0x1/0x2
-> #1 (acme_lock){+.+.+.}:
       ib_destroy_qp+0x1/0x2 [ib_core]
-> #0 ((wq_completion)acme){+.+.+.}:
       validate_chain+0x1/0x2
       destroy_workqueue+0x1/0x2
       smc_stop+0x1/0x2 [smc]
END
one "a lock of two contexts" '.summary | test("two contexts.*takes &pool->lock in rxe_get")' <<'END'
WARNING: inconsistent lock state
a/7 [HC0[0]:SC1[1]:HE0:SE0] takes:
ffff888001020300 (&pool->lock){+.?.}-{2:2}, at: rxe_get+0x1/0x2 [rdma_rxe]
END
one "held locks are no stack" '.function == null and .in_scope and (.summary | test("may sleep"))' <<'END'
BUG: sleeping function called from invalid context at mm/slab.h:500
 #0: ffff888001020300 (devices_rwsem){++++}-{3:3}, at: enable_device_and_get+0x1/0x2 [ib_core]
END
printf '%b\n' 'WARNING: possible recursive locking detected' 'a/7 is trying to acquire lock:' '(a\ab){+.+.}, at: rxe_get+0x1/0x2' >"$work/log"
check "a lock's name cannot reach the terminal" grep -F 'a\x07b' <(rdmalife explain "$work/log")
all "a flush against reclaim" 'map([.in_scope, (.summary | test("WQ_MEM_RECLAIM"))]) == [[true, true], [true, false]]' <<'END'
workqueue: WQ_MEM_RECLAIM nvme-wq:nvme_rdma_stop_work [nvme_rdma] is flushing !WQ_MEM_RECLAIM acme:acme_work
Call Trace:
 __flush_work+0x1/0x2
WARNING: CPU: 0 PID: 9 at drivers/infiniband/core/cq.c:367 ib_cq_pool_cleanup+0x1/0x50 [ib_core]
END
one "a soft lockup is no warning of the function's" '.object == null and (.summary | test("without scheduling"))' <<'END'
watchdog: BUG: soft lockup - CPU#1 stuck for 22s! [a:7]
RIP: 0010:__ib_process_cq+0x1/0x2 [ib_core]
END
one "KCSAN" '.function == "smc_poll" and (.summary | test("data race"))' <<'END'
BUG: KCSAN: data-race in smc_poll / smc_shutdown
read to 0xffff888001020300 of 4 bytes by task 7 on cpu 1:
 smc_poll+0x1/0x2 net/smc/af_smc.c:2800
END
one "KMSAN, whose origin is not its stack" '.function == "rxe_a" and .during == null and (.summary | test("never initialised"))' <<'END'
BUG: KMSAN: uninit-value in rxe_b drivers/infiniband/sw/rxe/rxe.c:10 [inline]
BUG: KMSAN: uninit-value in rxe_a+0x1/0x2 drivers/infiniband/sw/rxe/rxe.c:20
Uninit was created at:
 kfree+0x1/0x2
 ib_destroy_qp_user+0x1/0x2
END
for pair in '6.12.3:"rdmalife trace --leaks -- COMMAND"' 4.18.0:null; do
	one "a CQ in use on ${pair%:*}" ".command == ${pair#*:} and (.advice | test(\"QPs that use this cq.*from acme_stop\"))" <<END
WARNING: CPU: 0 PID: 9 at drivers/infiniband/core/cq.c:300 ib_free_cq+0x1/0x50 [ib_core]
CPU: 0 PID: 9 Comm: a Not tainted ${pair%:*} #1
Call Trace:
 acme_stop+0x1/0x2 [acme]
END
done
one "a module is not sent to another's list" '.advice | endswith("Report it to linux-rdma@vger.kernel.org.")' <<'END'
BUG: kernel NULL pointer dereference, address: 0000000000000010
RIP: 0010:ib_query_qp+0x1/0x2 [ib_core]
 nvme_rdma_stop+0x1/0x2 [nvme_rdma]
END
one "a shortened header" '.kind == "warning" and .object == "pd"' <<<'WARNING: ... ib_dealloc_pd_user+0x1/0x2'
one "no header, and a count of one of a file's objects" '.kind == "refcount" and .object == null and .during == "uverbs_file"' <<'END'
Call trace:
 refcount_warn_saturate+0x1/0x2
 acme_destroy_wq+0x1/0x2 [acme]
 uverbs_destroy_uobject+0x1/0x2 [ib_uverbs]
 ib_uverbs_close+0x1/0x2 [ib_uverbs]
END
one "no header, and a wait" '.rule == "stuck-teardown" and (.summary | test("waiting"))' <<'END'
 wait_for_completion+0x1/0x2
 cma_remove_one+0x1/0x2 [rdma_cm]
END
all "the /proc stacks of an old kernel" 'map([.kind, .rule]) == [["stack", null], ["stack", "stuck-teardown"], ["trace", null]]' <<'END'
[<ffffffff81000010>] acme_login+0x1/0x2
[<ffffffffffffffff>] 0xffffffffffffffff
[<ffffffffa0000010>] __ib_drain_sq+0x1/0x2 [ib_core]
[<ffffffffffffffff>] 0xffffffffffffffff
[<ffffffff81000020>] kmemleak_alloc+0x1/0x2
[<ffffffffa0000020>] ib_alloc_pd+0x1/0x2 [ib_core]
[<ffffffffffffffff>] 0xffffffffffffffff
END
one "words before a netdev's count" '.usage_count == 2' \
	<<<'unregister_netdevice: waiting for eth3 (ffff888001020300) to become free. Usage count = 2'
check "a mailer's no-break spaces" query '.[0].function == "rxe_a"' \
	<(printf '%s\n' 'Call Trace:' '=A0rxe_a+0x1/0x2' | rdmalife explain --json)
for release in 5.14.0-427.el9.x86_64 6.6.0-1.ppc64le; do
	one "no rdmalife command for $release" ".kernel == \"$release\" and (.command | startswith(\"fuser\"))" <<END
INFO: task rmmod:5 blocked for more than 120 seconds.
      Tainted: P           OE     -------  ---  $release #1
Call Trace:
 cma_remove_one+0x1/0x2 [rdma_cm]
END
done
one "arm64 has holders" '.command | startswith("rdmalife holders")' <<'END'
INFO: task rmmod:5 blocked for more than 120 seconds.
      Tainted: P           OE     -------  ---  6.6.0-1.aarch64 #1
Call Trace:
 cma_remove_one+0x1/0x2 [rdma_cm]
END
one "no header, and a core warning's trap" '.kind == "warning" and .function == "ib_cq_pool_cleanup" and .object == "cq" and .rule == "leak"' <<'END'
 ? __warn+0x1/0x2
 ? report_bug+0x1/0x2
 ? asm_exc_invalid_op+0x1/0x2
 ? ib_cq_pool_cleanup+0x1/0x2 [ib_core]
 ? acme_old+0x1/0x2 [acme]
 disable_device+0x1/0x2 [ib_core]
END
one "no header, and a fault's trap" '.kind == "page-fault" and .function == "acme_poll"' <<'END'
Call Trace:
 ? __die+0x1/0x2
 ? page_fault_oops+0x1/0x2
 ? asm_exc_page_fault+0x1/0x2
 ? acme_poll+0x1/0x2 [acme]
 __ib_process_cq+0x1/0x2 [ib_core]
END
one "a trap's leftovers are no evidence" '.kind == "trace" and .function == "rxe_a"' <<'END'
Call Trace:
 ? __warn+0x1/0x2
 rxe_a+0x1/0x2
 ? page_fault_oops+0x1/0x2
 ? asm_exc_page_fault+0x1/0x2
 ? rxe_b+0x1/0x2
END
one "no header, and what may be a core warning" '.kind == "trace" and .rule == null and (.summary | test("If it is a warning from cma_exit_net.*still bound"))' <<'END'
Call trace:
 cma_exit_net+0x1/0x2 [rdma_cm]
 cleanup_net+0x1/0x2
END
one "no header, and KASAN's frames" '.kind == "kasan" and .function == "rxe_a" and .rule == null and (.advice | test("lines above"))' <<'END'
Call Trace:
 end_report+0x1/0x2
 kasan_report.cold+0x1/0x2
 rxe_a+0x1/0x2
END
one "only KASAN's hint of a header" '.function == "rxe_a" and (.summary | test("NULL"))' <<'END'
KASAN: null-ptr-deref in range [0x0000000000000008-0x000000000000000f]
RIP: 0010:rxe_a+0x1/0x2
END
one "UBSAN" '.function == "rxe_a"' <<'END'
UBSAN: shift-out-of-bounds in drivers/infiniband/sw/rxe/rxe_a.c:1:2
Call Trace:
 __ubsan_handle_shift_out_of_bounds+0x1/0x2
 rxe_a+0x1/0x2
END
all "a second report that starts at its registers" 'map(.function) == ["rxe_a", "siw_b", "smc_close_c"]' <<'END'
BUG: kernel NULL pointer dereference, address: 0000000000000008
RIP: 0010:rxe_a+0x1/0x2
Call Trace:
 kthread+0x1/0x2
---[ end trace 0000000000000000 ]---
RIP: 0010:siw_b+0x1/0x2
Call Trace:
 kthread+0x1/0x2
---[ end trace 0000000000000000 ]---
RIP: 0010:siw_b+0x1/0x2
Call Trace:
 smc_close_c+0x1/0x2
END
all "reports that end before their stacks" '(.[0].advice | test("Paste the rest")) and (.[1] | (.in_scope | not) and (.summary | test("paste the rest")))' <<'END'
WARNING: CPU: 0 PID: 9 at drivers/infiniband/sw/rxe/rxe_a.c:1 rxe_a+0x1/0x2
refcount_t: underflow; use-after-free.
WARNING: CPU: 0 PID: 9 at lib/refcount.c:28 refcount_warn_saturate+0x1/0x2
END
all "crash's stacks, abridged" 'map(.function) == ["rxe_a", "_destroy_id"] and .[1].object == "cm_id"' <<'END'
PID: 7   TASK: ffff888001020300  CPU: 1   COMMAND: "a"
 #4 [ffffc90001020300] rxe_a at ffffffffc0102030 [rdma_rxe]
 #5 [ffffc90001020400] kthread at ffffffff81020300
PID: 8   TASK: ffff888001020400  CPU: 2   COMMAND: "b"
wait_for_completion at ffffffff81020400
_destroy_id at ffffffffc0102040 [rdma_cm]
END
for item in 'ib_mad1 acme_timeout [ib_core]' ' cma_work_handler [rdma_cm] (rdma_cm)' ' 0x0 (iw_cm_wq)'; do
	one "only the work item is RDMA's: $item" '.in_scope and (.summary | test("work item"))' <<END
BUG: kernel NULL pointer dereference, address: 0000000000000008
Workqueue: $item
Call Trace:
 process_one_work+0x1/0x2
END
done
one "an interrupt is not its worker's" '.in_scope | not' <<'END'
BUG: kernel NULL pointer dereference, address: 0000000000000008
Workqueue: ib_mad1 acme_timeout [ib_core]
Call Trace:
 usb_a+0x1/0x2
 common_interrupt+0x1/0x2
END
one "a transport from outside the tree" '.command == "rdmalife trace --heap-module acme_rdma --repeat 3 -- COMMAND"' <<'END'
unreferenced object 0xffff888001020300 (size 64):
  backtrace:
    acme_open+0x1/0x2 [acme_rdma]
END
one "a helper's caller decides the list" '.function == "blk_mq_freeze_queue_wait" and .caller == "nvme_rdma_a" and (.mailing_list | test("nvme"))' <<'END'
INFO: task a:7 blocked for more than 120 seconds.
Call Trace:
 blk_mq_freeze_queue_wait+0x1/0x2
 nvme_rdma_a+0x1/0x2
END
for release in 6.12.1 5.10.1; do
	one "NULL outside a teardown on $release" '.object == null and .caller == null and (.advice | test("cleared by a teardown"))' <<END
BUG: kernel NULL pointer dereference, address: 0000000000000008
CPU: 0 PID: 7 Comm: a Not tainted $release #1
Call Trace:
 smc_rx_a+0x1/0x2
END
done
one "a count's warning without its text" '.kind == "refcount" and .function == "rxe_a" and (.command | test("--checked"))' <<'END'
WARNING: CPU: 0 PID: 9 at lib/refcount.c:28 refcount_warn_saturate+0x1/0x2
Call Trace:
 rxe_a+0x1/0x2
END

printf '%s\n' 'BUG: KASAN: slab-use-after-free in rxe_requester+0x1/0x2 [rdma_rxe]' 'Allocated by task 1:' ' create_qp+0x1/0x2' >"$work/log"

# candidates NAME JSON: the changelog is standard input.
candidates() {
	cat >"$work/changelog"
	check "$1" query ".[0].fixes.candidates | map([.version, .upstream // .commit, .named]) == $2" \
		<(rdmalife explain --json --changelog "$work/changelog" "$work/log")
}

cat >"$work/debian" <<'END'
linux (6.1.20-1) unstable; urgency=medium

  * New upstream stable update:
    https://www.kernel.org/pub/linux/kernel/v6.x/ChangeLog-6.1.16
    - RDMA/hns: Fix a QP leak
    - RDMA/core: Fix use-after-free of a QP
    - RDMA/rxe: Speed up rxe_requester_more()
    https://www.kernel.org/pub/linux/kernel/v6.x/ChangeLog-6.1.17
    - [amd64] RDMA/rxe: Do not touch the queue after it has gone in
      rxe_requester()
END
both='[["6.1.20-1", "6.1.17", "rxe_requester"], ["6.1.20-1", "6.1.16", "qp"]]'
candidates "Debian's changelog" "$both" <"$work/debian"
candidates "as it is installed" "$both" < <(gzip <"$work/debian")
candidates "as Windows saves it" "$both" < <(form_utf16 <"$work/debian")
candidates "an RPM's" '[["5.14.0-9.el9", null, "rxe_requester"], ["5.14.0-8", null, "qp"]]' <<'END'
* Thu Jan 09 2025 Kernel Team <kernel@example.org> [5.14.0-9.el9]
- RDMA/rxe: Fix a race in rxe_requester (Kernel Team) [1]

* Wed Jan  8 2025 Kernel Team <kernel@example.org> - 5.14.0-8
- RDMA/rxe: Fix a QP's refcount
END
candidates "git's" '[[null, "aaaaaaa", "rxe_requester"], ["6.6.3", "ccccccc", "qp"]]' <<'END'
aaaaaaa (HEAD -> main) RDMA/rxe: Fix rxe_requester()
bbbbbbb Linux 6.6.3
ccccccc IB/core: Avoid a hang on QP destroy
END
check "the text calls them candidates" eval "rdmalife explain --changelog $work/debian $work/log | grep -A1 Candidates | grep '6.1.20-1  from 6.1.17 '"
check "only the likeliest are listed" query '.[0].fixes | .left_out == 21 and .candidates[0].named == "rxe_requester"' \
	<({ seq -f '- RDMA/core: Fix QP leak %g' 30 && echo '- Fix rxe_requester'; } | rdmalife explain --json --changelog - "$work/log")
check "a file that is no changelog" exits 2 'lists no changes' rdmalife explain --changelog "$work/log" "$work/log"
check "the log is answered all the same" grep rxe_requester "$work/out"
check "an endless one" exits 2 'over the limit' rdmalife explain --changelog /dev/zero "$work/log"
check "one that is cut short" exits 2 'damaged or cut short' rdmalife explain --changelog <(gzip <"$work/debian" | head -c 100) "$work/log"
finish
