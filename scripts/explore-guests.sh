# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# For scripts/explore: the guests. A share is one part of one workload's paths. It goes on in a new
# guest until none is left, and a guest's directory is named NUMBER-WORKLOAD.

# A guest takes this long at the most to start and to end, beside its time for paths.
OVERHEAD=240
SHORTEST_TURN=60
# A guest whose processes have not run for this long is dead, as after a loop with interrupts off.
LONGEST_SILENCE=60
# The status of scripts/guest at its time limit.
OUT_OF_TIME=124
# Each run may free several large queues.
QUARANTINE_MIB=128

# paths_done [WORKLOAD]: a call has to fail only once. But what a held task races with is up to the
# workload, so each takes its own delays. A journal's lines of three words are from earlier guests.
paths_done() {
	awk -v wanted="${1-}" 'FNR == 1 { workload = FILENAME; gsub(/.*\/guests\/[0-9]+-|\/journal$/, "", workload) }
		$1 == "path" { kind[$2] = $3 }
		$1 != "done" || NF != 2 { next }
		kind[$2] != "delay" { print $0, "anywhere"; next }
		wanted == "" || wanted == workload { print $0, workload }' "$side"/guests/*/journal /dev/null | sort -u
}

# mourn DIRECTORY STATUS: a guest that died has no summary. Its console tells of the last path, and maybe
# of the cause. That one has run out of time is no finding, and leaves its last path to be taken again.
mourn() {
	local last words

	last=$(grep -a 'rdmalife_check: taking the path' "$1/console" | tail -n 1 | tr -d '\r' | sed 's/.*taking the path //') || true
	words=$({ "$TOP/build/rdmalife" explain --json "$1/console" 2>/dev/null || true; } |
		jq -c -s --arg last "$last" --arg console "$1/console" -L "$TOP/scripts" 'include "explore"; last_words($last; $console)')
	if (($2 == OUT_OF_TIME)) && [[ $(jq -r .kernel_report.kind <<<"$words") == silence ]]; then
		say "a guest ran out of time before it had judged its paths; see $1"
		return
	fi
	[[ -z $last ]] || printf '\ndone %s\n' "${last%% *}" >>"$1/journal"
	printf '\n%s\n' "$words" >>"$1/trace.json"
}

is_silent() {
	[[ -e $1 ]] && (($(stat -c %Y "$1") + LONGEST_SILENCE <= EPOCHSECONDS))
}

# watch_pulse FILE PID: ends the guest once that file has stopped changing, or scripts/explore has been killed.
watch_pulse() {
	while kill -0 $$ 2>/dev/null && ! is_silent "$1"; do
		kill -0 "$2" 2>/dev/null || return 0
		sleep 1
	done
	kill "$2" 2>/dev/null || true
}

# run_guest DIRECTORY WORKLOAD PART SECONDS: a loop in the kernel ends it, as the tracer would never run again.
run_guest() {
	local out=$1 pulse=$1/pulse status=0 begin=true work=("${command[@]}")

	if [[ $2 != command ]]; then
		work=("$TOP/tests/explore/work" "$2")
		begin=$(printf '%q ' "${work[0]}" --begin "$2")
	fi
	paths_done "$2" >"$out/done" && cp "$out/done" "$out/journal"
	touch "$out/trace.json"
	"$TOP/scripts/guest" -k "$kernel" -m "$side/modules" -s "$out" -l "$out/console" -t $(($4 + OVERHEAD)) -a "$QUICK_BOOT softlockup_panic=1 rdmalife_check.quarantine_mib=$QUARANTINE_MIB" \
		bash -c "while sleep 5; do echo >>${pulse@Q}; done &>/dev/null & $begin && exec \"\$@\"" - rdmalife explore --duration "$4" --part "$3" --journal "$out/journal" \
		-o "$out/trace.json" "${choice[@]}" -- "${work[@]}" &>"$out/output" &
	watch_pulse "$pulse" $!
	wait $! || status=$?
	kill -0 $$ 2>/dev/null || return 0
	grep -q '"type":"start"' "$out/trace.json" || { touch "$out/unstarted" && return; }
	grep -q '"type":"summary"' "$out/trace.json" || mourn "$out" "$status"
	sed -nE "s/^rdmalife: (the command (no longer|failed|succeeded once)|the likely cause)/$2: \1/p" "$out/output" >&2
	say "$2: $(jq -rR 'fromjson? | select(.type == "finding").key' "$out/trace.json" | sort -u | wc -l) findings; $(paths_done | wc -l) paths are done in all"
}

# It is over if no path is left, or if a guest has made no headway.
is_over() {
	[[ -n $(jq -R 'fromjson? | select(.type == "summary" and .paths.left == 0)' "$1/trace.json") ]] ||
		(($(grep -c '^done ' "$1/journal") == $(wc -l <"$1/done")))
}

# merge SIDE [false]: the second says to keep one finding for each bug, and not for each path to it.
merge() {
	local side=$home/$1 replay

	replay=$(printf '%q ' "${again[@]}")
	(cd "$side/guests" && jq -cR '{guest: input_filename, record: (fromjson?)}' ./*/trace.json) |
		jq -cs -L "$TOP/scripts" --arg replay "$replay" --arg command "${command[*]@Q}" --argjson taken "$(paths_done | wc -l)" \
			--argjson every_cause "${2:-true}" --rawfile last "$side/last-guests" --slurpfile before "$home/without/trace.json" \
			'include "explore"; merged($replay; $command; $taken; $last; $before; $every_cause)' >"$side/merged"
	mv "$side/merged" "$side/trace.json"
}

# Starts a guest for the first share in the queue, with an equal part of the time that is left.
start_next() {
	local share=${queue[0]} turn=$(((end - SECONDS) / ((${#queue[@]} - 1) / guests + 1)))

	queue=("${queue[@]:1}")
	last[$share]=$side/guests/$((++count))-${share% *}
	mkdir -p "${last[$share]}"
	run_guest "${last[$share]}" "${share% *}" "${share#* }" $((turn < SHORTEST_TURN ? SHORTEST_TURN : turn)) &
	running[$share]=$!
}

# A share whose guest has ended goes to the back of the queue, unless it is over or too little time is left.
collect_ended() {
	local share out

	for share in "${!running[@]}"; do
		! kill -0 "${running[$share]}" 2>/dev/null || continue
		unset 'running[$share]'
		out=${last[$share]}
		[[ ! -e $out/unstarted ]] || { wait && tail -n 20 "$out/output" >&2 && say "the exploration did not start; see $out" && exit 4; }
		is_over "$out" || ((end - SECONDS < SHORTEST_TURN)) || queue+=("$share")
	done
}

run_guests() {
	local side=$home/$1 end=$((SECONDS + minutes * 60)) parts=$(((guests - 1) / ${#workloads[@]} + 1))
	local queue=() name part count=0
	local -A last=() running=()

	for name in "${workloads[@]}"; do
		for ((part = 1; part <= parts; part++)); do
			queue+=("$name $part/$parts")
			last[${queue[-1]}]=none
		done
	done
	say "exploring: ${workloads[*]}"
	while ((${#running[@]} || ${#queue[@]} && SECONDS < end)); do
		while ((${#queue[@]} && ${#running[@]} < guests && SECONDS < end)); do
			start_next
		done
		sleep 0.2
		collect_ended
	done
	printf '%s\n' "${last[@]##*/}" >"$side/last-guests"
	merge "$1"
}
