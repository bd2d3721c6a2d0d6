#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The healthy workloads, or those named, are clean under --heap --leaks --repeat 3.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"

work_reload() {
	local modules=(nvme-rdma nvmet-rdma)

	! modprobe -qn smc || modules+=(smc)
	modprobe -a "${modules[@]}" && wait_for modprobe -ra "${modules[@]}" && modprobe -a "${modules[@]}"
}

work_backchannel() {
	nfs_mount && nfs_unmount
}

work_storm() {
	cm_storm "$ADDRESS" 7200 "${STORM_SECONDS:-10}" 1
}

if [[ ${1-} == --round ]]; then
	for workload in "${@:2}"; do
		"work_$workload" &>"$work/said" || ! cat "$work/said" >&2 || exit
	done
	exit
fi

need_workloads
modprobe -q smc
(($#)) || set -- "${WORKLOADS[@]}" nfs reload
[[ -z $(smc_obstacle) || " $* " != *' smc '* ]] || skip smc "$(smc_obstacle)"
read -ra chosen <<<"$([[ -n $(smc_obstacle) ]] && echo "${*/#smc/}" || echo "$*")"

rdmalife trace -o "$trace" --stuck-after 120 --heap --leaks --repeat 3 -- "$0" --round "${chosen[@]}" >"$work/text" 2>"$work/errors"
expect "three rounds ran, and their allocations were seen" 'summary | .command_status == 0 and .created.allocation > 100'
if [[ $* == storm ]]; then
	# An interrupt there can find both programs of a hook busy, which is counted.
	expect "no finding" 'findings == []'
else
	expect_clean
fi
expect_quiet_kernel
finish
