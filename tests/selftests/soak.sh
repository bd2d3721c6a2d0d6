#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Seeded random but legal work, on two lanes at once. The arguments are options for the tracer.
# SOAK_SECONDS and SOAK_SEED say how long and which.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"
. "$here/memory.sh"

seconds=${SOAK_SECONDS:-40} seed=${SOAK_SEED:-1}
ROUNDS=$((seconds < 300 ? 2 : 10))

work_reload() {
	local loads

	loads=$(grep -c 'module smc was loaded' "$work/text")
	wait_for rmmod smc && modprobe smc &&
		wait_for eval "((\$(grep -c 'module smc was loaded' $work/text) > $loads))"
}

work_smc_if_it_can() {
	[[ -n $(smc_obstacle) ]] || work_smc
}

work_some_churn() {
	work_churn $((RANDOM % 500))
}

# lane SEED DEADLINE WORKLOAD...
lane() {
	local choices=("${@:3}") choice

	RANDOM=$1
	while ((SECONDS < $2)); do
		choice=${choices[RANDOM % ${#choices[@]}]}
		echo "$choice" >>"$work/done"
		"work_$choice" &>"$work/lane$1" || ! cat <(echo "$choice failed:") "$work/lane$1" || return
	done
}

# librdmacm opens every device, which would hold up the removal of another lane's.
round() {
	local lanes=() lane half=$((seconds / ROUNDS / 2))

	lane "${seed}${1}1" $((SECONDS + half)) rping wildcard killed some_churn &
	lanes+=($!)
	lane "${seed}${1}2" $((SECONDS + half)) rejected ucmatose blocked nvme &
	lanes+=($!)
	for lane in "${lanes[@]}"; do
		wait "$lane" || return
	done
	lane "${seed}${1}3" $((SECONDS + half)) blocked &
	lanes=($!)
	lane "${seed}${1}4" $((SECONDS + half)) links namespaces reload smc_if_it_can && wait "${lanes[0]}"
}

checkpoint() {
	nvme_connect >/dev/null && wait_for ids_agree && nvme_disconnect
}

# grew_less KIB SIZE...: by the peak of each half, as a huge page of the heap comes and goes.
grew_less() {
	jq -ne --args "\$ARGS.positional | map(tonumber) | (.[length / 2:] | max) - (.[:length / 2] | max) < $1" "${@:2}"
}

need_workloads
need_module smc
trace_start_charged --stuck-after 120 "$@"
# With the table of tombstones full, whatever grows is a leak.
keep_ids 10000
kill "${keepers[@]}"
wait "${keepers[@]}"
echo "# seed $seed, $seconds s"
for ((round = 1; round <= ROUNDS; round++)); do
	check "round $round" round $round || finish
	check "checkpoint $round: the ids equal rdma resource's" checkpoint || ids_agree | comment
	process+=("$(awk '/^RssAnon/ { print $2 }' "/proc/$tracer/status")")
	total+=("$(charged)")
done
trace_stop

sort "$work/done" | uniq -c | xargs echo '# ran:'
echo "# KiB after each round, the process: ${process[*]}; with its maps: ${total[*]}"
echo "# ids and records: $(query 'summary | .created.cm_id, .records' | xargs)"
expect_clean
expect "nothing was refused or delayed" 'summary.actions | all(.[]; . == 0)'
expect "no id is left" 'summary.live | .cm_id == 0 and .ucma_ctx == 0'
expect_bounded_records
if ((ROUNDS >= 4)); then
	check "the process has not grown since half time" grew_less 256 "${process[@]}"
	check "nor has it with its maps" grew_less 256 "${total[@]}"
fi
expect_quiet_kernel
finish
