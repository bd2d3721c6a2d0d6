# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The tracer's memory. The kernel charges maps and programs to the cgroup of whoever made them.

TOMBSTONES=16384

# trace_start_charged [OPTION...]: as trace_start, in a cgroup of its own.
trace_start_charged() {
	local root=$work/cgroup

	need_throwaway
	mkdir "$root"
	mount -t cgroup2 none "$root" || skip_all "needs cgroup2"
	at_exit umount "$root"
	echo +memory >"$root/cgroup.subtree_control" || skip_all "needs the memory cgroup"
	must mkdir -p "$root/tracer"
	echo $$ >"$root/tracer/cgroup.procs"
	trace_start "$@"
	echo $$ >"$root/cgroup.procs"
}

# In KiB: maps, programs, and the process's own pages.
charged() {
	awk '$1 ~ /^(anon|kernel|shmem)$/ { sum += $2 } END { printf "%.0f\n", sum / 1024 }' "$work/cgroup/tracer/memory.stat"
}

# In MiB, rounded up: that, and the pages of the program and its libraries.
footprint() {
	awk -v sum="$(charged)" '/^[0-9a-f]+-/ { file = $6 ~ /^\// } $1 == "Rss:" && file { sum += $2 }
		END { print int((sum + 1023) / 1024) }' "/proc/$tracer/smaps"
}

# keep_ids COUNT...: for each, a process that holds so many ids. Adds them to $keepers.
keep_ids() {
	local ids keeper

	for ids; do
		(exec cm_churn "$ADDRESS" 0 "$ids" >"$work/kept$BASHPID") &
		keepers+=($!)
	done
	for keeper in "${keepers[@]}"; do
		PATIENCE=3000 must wait_for grep kept "$work/kept$keeper"
	done
}

expect_bounded_records() {
	expect "the records are the live objects and at most $TOMBSTONES freed ones" \
		"summary | .records - (.live | add) <= $TOMBSTONES"
}
