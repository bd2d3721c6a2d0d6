#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# rdmalife explain, on made-up logs whose answer depends on the adapter, the ULP or the host.
. "$(dirname "$0")/../selftests/lib.sh"
. tests/unit/explain_checks

# stack FUNCTION[:MODULE]...
stack() {
	local frame

	echo 'Call Trace:'
	for frame; do
		if [[ $frame == *:* ]]; then echo " ${frame%:*}+0x1/0x2 [${frame#*:}]"; else echo " $frame+0x1/0x2"; fi
	done
}

hung() {
	echo 'INFO: task acme:51 blocked for more than 245 seconds.'
	stack schedule "$@"
}

# fault RELEASE FRAME...
fault() {
	echo 'general protection fault, probably for non-canonical address 0x6b6b6b6b6b6b6b6b: 0000 [#1] SMP'
	echo "CPU: 1 PID: 51 Comm: acme ${kdump-}Not tainted $1 #1"
	stack "${@:2}"
}

at() {
	with "[$1.000000] "
}

# timed NAME FILTER: the same as "all", for a log that has prefixes of its own.
timed() {
	rdmalife explain --json >"$work/answers"
	check "$1" query "$2" "$work/answers"
}

silent='mlx5_core 0001:c4:00.1: wait_func:9:(pid 51): 2RST_QP(0x50a) timeout. Will cause a leak of a command resource'
drain=(__ib_drain_sq:ib_core acme_stop:acme)
panic='Kernel panic - not syncing: Fatal exception'

while IFS='|' read -r device line; do
	one "the firmware of $device" ".kind == \"message\" and .cause == \"firmware\" and .device == \"$device\" and .rule == null and
		(.evidence | length == 1) and (.command // \"\" | test(\"rdmalife\") | not)" <<<"$line"
done <<END
0001:c4:00.1|$silent
0002:11:00.3|mlx5_core 0002:11:00.3: cmd_work_handler:9:(pid 51): failed to allocate command entry
0000:07:00.0|mlx4_core 0000:07:00.0: command 0x21 timed out (go bit not cleared)
0000:18:00.1|bnxt_en 0000:18:00.1: QPLIB: bnxt_re_is_fw_stalled: FW STALL Detected. cmdq[0x7]=0x2 waited (40100 > 40000) msec active 1
irdma2|ice 0000:5e:00.0 irdma2: [Modify QP Cmd Error][op_code=29] status=-110 waiting=1 completion_err=0 maj=0x0 min=0x0
0000:bd:00.0|hns3 0000:bd:00.0: [cmd] token 0x4 mailbox 0x41 timeout.
efa_1|infiniband efa_1: The device didn't send any completion for admin cmd DEREG_MR(8) status 0
END
for line in 'mlx5_core 0001:c4:00.1: wait_func_handle_exec_timeout:9:(pid 51): cmd[2]: QUERY_QP(0x50b) recovered after timeout' \
	'ice 0000:5e:00.0 irdma2: [Modify QP Cmd Error][op_code=29] status=-5 waiting=1 completion_err=1' \
	'acme 0000:02:00.0: Fatal error 3 detected' 'rpcrdma: connection to 192.0.2.1:20049 closed (-103)' \
	$'ib_write_bw\nib_read_lat\nib_send_bw' $'ib_core\nrdma_cm\nib_uverbs'; do
	check "no report: ${line:0:7}" exits 2 'has no kernel report' rdmalife explain <(echo "$line")
done
one "an object in use is not the firmware's fault" '.cause == null and .object == "cq" and (.advice | startswith("Check that the QPs"))' \
	<<<'mlx5_core 0001:c4:00.1: mlx5_cmd_out_err:9:(pid 51): DESTROY_CQ(0x401) op_mod(0x0) failed, status bad resource state(0x9)'
all "each adapter has its own answer" 'map(.command) == ["devlink health show pci/0001:c4:00.1", "devlink health show pci/0001:c5:00.1"]' \
	< <(printf '%s\n' "$silent" "${silent/c4/c5}" "$silent")
all "also if only its name is logged" 'map(.device) == ["efa_1", "efa_2"]' < <(printf 'infiniband efa_%d: Admin queue is closed\n' 1 2 1)
check "a quoted line cannot reach the terminal" grep -F 'a\x07b' <(printf '%s a\ab\n' "$silent" | rdmalife explain)

one "a drain under a dead adapter" '.kind == "hung-task" and .cause == "firmware" and .mailing_list == "netdev@vger.kernel.org"' \
	< <(echo "$silent" && hung "${drain[@]}")
one "a warning under a failed destruction" '.cause == "firmware" and .device == "hns_2" and .object == "pd" and (.evidence[0] | test("QPN"))' <<'END'
infiniband hns_2: failed to destroy QP, QPN = 0x000011, ret = -16.
WARNING: CPU: 0 PID: 9 at drivers/infiniband/core/verbs.c:345 ib_dealloc_pd_user+0x9/0x80 [ib_core]
END
one "a wait for the firmware, outside RDMA" '.cause == "firmware" and (.in_scope | not) and .command == "devlink health show"' \
	< <(hung wait_func:mlx5_core mlx5e_close:mlx5_core)
for frames in 'cma_remove_one:rdma_cm' '__mutex_lock ib_acme:ib_core' '__ib_drain_sq:ib_core rxe_acme:rdma_rxe' 'ext4_acme'; do
	# shellcheck disable=SC2086
	all "not the adapter's wait: $frames" 'map(.cause) == ["firmware", null]' < <(echo "$silent" && hung $frames)
done
all "a stale access stays a bug" '.[1] | .cause == null and .rule == "use-after-free" and (.evidence | length == 1)' \
	< <(echo "$silent" && fault 6.12.1 mlx5_ib_acme:mlx5_ib)
unrelated='map(select(.kind == "hung-task")) | length == 1 and (.[0] | .cause == null and .evidence == [])'
timed "a failure long before" "$unrelated" < <(at 100 <<<"$silent" && hung "${drain[@]}" | at 9000)
timed "a failure below" "$unrelated" < <(hung "${drain[@]}" | at 100 && at 101 <<<"$silent")
timed "another host's failure" "$unrelated" < <(at 100 <<<"$silent" | with 'node1: ' && hung "${drain[@]}" | at 101 | with 'node2: ')
timed "an earlier boot's failure" "$unrelated" < <({ echo "$silent" && echo 'Linux version 6.12.1 (a@b)' && hung "${drain[@]}"; } | form_journalctl | sed '1s/^/Mar 04 09:15:02 node7 kernel: /')
timed "a failure that was mended" "$unrelated" \
	< <({ echo "$silent" && echo 'mlx5_core 0001:c4:00.1: health recovery succeeded' && hung "${drain[@]}"; } | form_dmesg)
timed "another task's message counts" 'map(.cause) == ["firmware"]' \
	< <(with '[  100.000000][  T7] ' <<<"$silent" && hung "${drain[@]}" | with '[  300.000000][  T9] ')

full='infiniband efa_3: Failed to process command CREATE_CQ (opcode 9) err -12'
while IFS='|' read -r object line; do
	one "no room: $object, ${line:0:15}" ".cause == \"exhaustion\" and (.object // \"queue\") == \"$object\" and .rule == null and
		.command == \"rdma resource show\"" <<<"$line"
done <<END
cq|$full
qp|mlx5_core 0001:c4:00.1: mlx5_cmd_out_err:9:(pid 51): CREATE_QP(0x500) op_mod(0x0) failed, status limits exceeded(0x8)
pd|mlx5_core 0001:c4:00.1: mlx5_cmd_out_err:9:(pid 51): ALLOC_PD(0x800) op_mod(0x0) failed, status no resources(0xf)
mr|infiniband hca4: create_mkey_warn:9:(pid 51): async reg mr failed. status -12
queue|nvme nvme7: rdma connection establishment failed (-12)
END
for line in "${full/-12/-22}" "${full}1" 'mlx5_core 0001:c4:00.1: CREATE_FLOW_TABLE(0x930) op_mod(0x0) failed, status limits exceeded(0x8)'; do
	check "no lack of room for RDMA: ${line: -12}" exits 2 'has no kernel report' rdmalife explain <(echo "$line")
done
all "a lack of room excuses no fault, and is told last" 'map(.cause) == [null, "exhaustion"] and map(.routine) == [null, true] and
	(.[0] | .rule == "use-after-free" and (.evidence | length == 1))' < <(echo "$full" && fault 6.12.1 efa_acme:efa)

flush="ksmbd: smb_direct: Send error. status='WR flushed (5)', opcode=0"
lost='nvme nvme7: SEND for CQE 0x00000000a1b2c3d4 failed with status transport retry counter exceeded (12)'
while IFS='|' read -r meaning line; do
	one "a failed completion: ${line:0:24}" ".cause == \"completion\" and .rule == null and (.summary | test(\"$meaning\"))" <<<"$line"
done <<END
flushed|$flush
never acknowledged|$lost
MR of the peer|nvmet_rdma: RDMA WRITE for CQE failed with status remote access error (10).
MR of this host|scsi host9: ib_srp: failed send status local protection error (4) for CQE 00000000a1b2c3d4
peer refused|ib_srpt sending response for ioctx 0x00000000a1b2c3d4 failed with status 9
did not fit|isert: isert_print_wc: recv failure: local length error (1) vend_err 1
no receive posted|rtrs_client L612: <acme>: RDMA failed: RNR retry counter exceeded
never acknowledged|ib3: failed send event (status=12, wrid=7 vend_err 0x1)
peer refused|RDS/IB: send completion on <::1,::2,0> had status 11 (remote operation error), vendor err 0x1
with an error|infiniband hca4: dump_cqe:9:(pid 51): WC error: 6, Message: memory bind operation error
MR of the peer|infiniband hca4: mlx5_poll_one:9:(pid 51): syndrome 0x13, vendor syndrome 0x1
END
one "the error says more than the flushes" '(.evidence | length == 2) and (.advice | test("MTU"))' < <(printf '%s\n' "$flush" "$lost" "$flush")
check "a program's completion is not the kernel's" exits 2 'has no kernel report' \
	rdmalife explain <<<'acme: send failed with status transport retry counter exceeded (12)'
all "a failed completion excuses no hang" 'map([.kind, .cause]) == [["hung-task", null], ["message", "completion"]]' \
	< <(echo "$lost" && hung "${drain[@]}")

one "GPU peer memory's message" '.cause == "peer-memory" and .object == "mr" and (.advice | test("Update the GPU driver"))' \
	<<<'nvidia-peermem nv_get_p2p_free_callback:9 nv_get_p2p_free_callback -- invalid page_table'
one "and its frames" '.cause == "peer-memory" and .in_scope and .mailing_list == null' < <(fault 6.12.1 acme_unmap:nvidia nv_dma_unmap:nvidia_peermem)
for line in 'disagrees about version of symbol rdma_listen' 'Unknown symbol ib_query_port (err -2)'; do
	one "a module for another core: ${line%% *}" '.cause == "mismatch"' <<<"acme: $line"
done

for pair in nvme_rdma_teardown_io_queues:NVMe nvmet_rdma_free_queue:target rpcrdma_xprt_disconnect:NFS svc_rdma_free:server \
	srp_remove_target:SRP srpt_release_sport:SRP iser_release_work:iSER isert_wait_conn:iSER rds_ib_conn_path_shutdown:RDS \
	smcr_link_clear:SMC ipoib_ib_dev_stop:IPoIB rtrs_clt_close_conns:RTRS smbd_destroy:SMB smb_direct_disconnect:ksmbd; do
	one "a stuck ${pair%:*}" ".rule == \"stuck-teardown\" and (.summary | test(\"${pair#*:}.* is stuck\") and (test(\"work item\") | not))" \
		< <(hung "${pair%:*}" worker_thread)
done
one "NVMe over another transport" '.in_scope | not' < <(hung nvme_do_delete_ctrl:nvme_core)
one "a teardown that waits for a lock" '.summary | endswith("waits for a lock.")' < <(hung __mutex_lock ipoib_remove_one)
one "srpt's own message" '.rule == "stuck-teardown"' <<<'ib_srpt hca0_1: waiting for unregistration of 2 sessions ...'
lockup='watchdog: BUG: soft lockup - CPU#7 stuck for 48s! [acme:51]'
unpin=(unpin_user_page __ib_umem_release:ib_uverbs ib_dereg_mr_user:ib_core do_exit)
slow='.cause == "slow" and .object == "mr" and .rule == null and .command == null'
one "a huge MR is only slow" "$slow" < <(echo "$lockup" && stack "${unpin[@]}")
one "below the watchdog's own frames too" "$slow" < <(stack rcu_dump_cpu_stacks sysvec_apic_timer_interrupt asm_sysvec_apic_timer_interrupt "${unpin[@]}")
one "but not if it sleeps" '.cause == null and .rule == "stuck-teardown"' < <(hung "${unpin[@]}")

for pair in 6.12.9-100.fc40.x86_64:dnf 6.8.0-51-generic:apt 6.4.0-150600.21-default:zypper; do
	one "the source of ${pair%:*}" ".advice | test(\"KSRC=.*${pair#*:}\")" < <(fault "${pair%:*}" cm_acme:ib_cm)
done
one "Debian's is fetched, and the adapter's driver is built" '.distribution == "Debian" and (.advice | test("CHECKED=1 MODULES=.irdma. first"))' \
	< <(fault 6.1.0-30-amd64 cm_acme:ib_cm && echo 'Modules linked in: ice irdma ib_core')
vendor='Modules linked in: ib_cm(OE) mlx_compat(OE)'
one "no swap on a vendor's stack" '(.vendor_stack | test("DOCA")) and .mailing_list == null and (tostring | test("modules load|make kmod") | not)' \
	< <(fault 6.8.0-51-generic cm_acme:ib_cm && echo "$vendor")
one "which an earlier line may show" '.advice | test("BTF.*fuser.*vendor")' \
	< <(echo 'mlx_compat: loading out-of-tree module taints kernel.' && hung cma_remove_one:rdma_cm)
one "our modules are no vendor's" '.vendor_stack == null' \
	< <(fault 6.12.1 cm_acme:ib_cm && echo 'Modules linked in: ib_uverbs(OE) ib_core(OE) rdmalife_check(OE)')
one "a probe on a vendor's core" '.cause == "mismatch" and (.summary | test("module acme "))' \
	< <(fault 6.12.1 ib_register_device:ib_core acme_probe:acme really_probe && echo "$vendor")
one "a vendor's driver on the wrong kernel" '.cause == "mismatch" and .command == "ofed_info -s"' <<'END'
WARNING: CPU: 0 PID: 9 at net/core/acme.c:1 acme_register+0x1/0x2
Modules linked in: mlx5_core(OE+) mlx_compat(OE)
END

one "an oops and its panic" '.crashed and .command == "rdmalife report --core VMCORE"' < <(fault 6.12.1 rxe_a && echo "$panic")
one "an oops alone" '.crashed == null and (.advice | test("If the host crashed"))' < <(fault 6.12.1 rxe_a)
one "a hang that was crashed" '.command == "rdmalife holders --core VMCORE"' < <(hung cma_remove_one && echo 'sysrq: Trigger a crash')
one "kdump on a kernel that is too old" '.command == "crash VMLINUX VMCORE"' < <(kdump='Kdump: loaded ' fault 4.18.0-553.el8.x86_64 rxe_a)
timed "a later boot's panic" '.[0] | .crashed == null and (.advice | test("restarted since"))' \
	< <({ hung cma_remove_one && echo 'Linux version 6.12.1 (a@b)' && echo "$panic"; } | form_dmesg)
timed "a warning in a panic" '.[0] | .fallout and (.summary | test("already panicked"))' \
	< <(at 70 <<<"$panic" && at 71 <<<'WARNING: CPU: 0 PID: 9 at kernel/smp.c:1 acme_ipi+0x1/0x2')
all "the tracer's last words" 'map([.kind, .rule, .object, .function, .command]) == [
	["rdmalife", "use-after-free", "cm_id", "acme_poll", "rdmalife report --core VMCORE"],
	["rdmalife", "free-while-in-use", "allocation", "kfree", "rdmalife report --core VMCORE"]]' <<END
kworker-51 0..... 9us : bpf_trace_printk: BUG: rdmalife: use-after-free in acme_poll, on cm_id ffff888001020300
a b-52 0..... 12us : bpf_trace_printk: BUG: rdmalife: free-while-in-use in kfree, on allocation ffff888001020400
$panic
$(stack panic rxe_a)
END
all "do not split the oops of arm64 that they stand in" 'map([.kind, .function]) == [["page-fault", "rdma_listen"], ["rdmalife", "acme_poll"]]' <<END
Unable to handle kernel NULL pointer dereference at virtual address 0000000000000008
Internal error: Oops: 0000000096000004 [#1] SMP
Dumping ftrace buffer:
acme-290 0d...1 19us : bpf_trace_printk: BUG: rdmalife: use-before-init in acme_poll, on cm_id ffff000007200000
Modules linked in: rdma_cm
pc : rdma_listen+0x1/0x2 [rdma_cm]
Call trace:
 rdma_listen+0x1/0x2 [rdma_cm]
 ucma_listen+0x1/0x2 [rdma_ucm]
END
path='rdmalife_check: taking the path 0a1b2c3d alloc kmalloc < rxe_a+0x1/0x2 [rdma_rxe] < ib_b+0x1/0x2 [ib_core] < ksys_write+0x1/0x2'
check "an error path's name is no stack" exits 2 'has no kernel report' rdmalife explain <(echo "$path")
one "nor part of one" '.function == "siw_a" and .kind == "gpf"' < <(echo "$path" && fault 6.12.1 && echo "$path" && echo ' siw_a+0x1/0x2')

one "a report of the checked modules does not ask for them" '.rule == "double-destroy" and .command == null' <<END
BUG: rdmalife_check: double-destroy in siw_a+0x1/0x2 [siw]
$(stack siw_a:siw)
END

cut='BUG: unable to handle page fault for address: 0000000000a01000'
one "a cut report under a ULP's line" '.in_scope and .stack_missing and (.advice | test("Paste the rest"))' <<<"isert: acme failed"$'\n'"$cut"
check "a cut report is not called out of scope" eval "! rdmalife explain <<<'$cut' | grep 'Out of scope'"
one "a second oops that is cut asks for the first" '.fallout and (.summary | test("first report"))' <<<"$cut"$'\nOops: 0000 [#3] SMP'
one "and so does a whole one" '.advice | test("first report")' < <(fault 6.12.1 rxe_a | sed 's/\[#1]/[#2]/')
one "a whole report is out of scope, under a ULP's line" '(.in_scope | not) and .evidence == []' < <(echo 'isert: acme failed' && fault 6.12.1 ext4_acme)
one "a transport's work item, and no stack" .in_scope <<<"$cut"$'\nWorkqueue: events acme_work [acme_rdma]'
for above in '' "$(stack kthread ret_from_fork)"; do
	one "the tail of an oops, below ${#above} bytes" '.kind == "oops" and .function == "acme_poll" and .in_scope' <<END
$above
---[ end trace 0000000000000000 ]---
RIP: 0010:acme_poll+0x1/0x2 [ib_srp]
END
done
for tail in 'RIP: acme_poll+0x1/0x2 [ib_srp] RSP: ffffc90000123d10' $'RIP  [<ffffffffc0123456>] acme_poll+0x1/0x2 [ib_srp]\n RSP <ffff880000123d10>'; do
	one "an older kernel's tail, ${tail:0:6}" '.kind == "oops" and .function == "acme_poll" and .in_scope' <<<"$tail"
	one "which a whole oops only repeats, ${tail:0:6}" '.kind == "gpf"' < <(fault 4.15.0 acme_poll:ib_srp && echo "$tail")
done
one "registers show no oops" '.kind == "trace"' <<<$'RIP: 0010:acme_poll+0x1/0x2 [ib_srp]\nRSP: 0018:ffffc90000123d10'
one "a vmcore's stack that is cut" '.stack_missing' <<'END'
PID: 7   TASK: ffff888001020300  CPU: 1   COMMAND: "a"
    [exception RIP: acme_poll+41]
END
all "two tasks' stacks from /proc" 'map(.function) == ["nv_mem_a", "acme_b"]' \
	< <(printf '[<0>] %s\n' nv_mem_a+0x1/0x2 0xffffffffffffffff acme_b+0x1/0x2 0xffffffffffffffff)
one "only names" '.kind == "trace" and .object == "ib_device" and (.summary | test("most likely"))' <<<$'cma_remove_one\nremove_client_context()'
one "a slab's leak" '.rule == "leak" and .function == "siw_acme_exit" and .in_scope' \
	< <(echo 'BUG acme (Tainted: G        W ): Objects remaining on __kmem_cache_shutdown()' && stack slab_err kmem_cache_destroy siw_acme_exit)
one "and its warning" '.rule == "leak" and .in_scope' <<END
kmem_cache_destroy acme: Slab cache still has objects when called from siw_acme_exit+0x1/0x2
WARNING: CPU: 0 PID: 9 at mm/slab_common.c:1 kmem_cache_destroy+0x1/0x2
$(stack siw_acme_exit)
END
one "a red zone that a free finds" '.function == "siw_a"' \
	< <(echo 'BUG acme (Not tainted): Right Redzone overwritten' && stack check_object kfree siw_a)
for function in srp_recv_done smc_tx_pending __smc_getsockopt cm_dreq_handler cma_join_ib_multicast; do
	one "$function, built in" .in_scope < <(fault 6.12.1 $function)
done
for function in srp_timed_out smc_hardware_send_pkt cm_notify_event cma_alloc; do
	one "$function is not RDMA's" '.in_scope | not' < <(fault 6.12.1 $function)
done
finish
