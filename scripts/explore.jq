# SPDX-License-Identifier: GPL-2.0
# For scripts/explore: making one trace of those of many guests.

def hex: explode | reduce .[] as $digit (0; . * 16 + $digit - (if $digit > 57 then 87 else 48 end));

def frame:
	capture("^(?<function>[^+]+)\\+0x(?<offset>\\w+)/0x(?<size>\\w+)( \\[(?<module>\\w+))?") | (.offset, .size) |= hex;

# From the runtime's "ID KIND WHAT < FRAME < FRAME".
def injection:
	split(" < ") | (.[0] | split(" ")) as [$path, $kind, $what] |
	{$kind, $path, stack: (.[1:] | map(frame))} + if $kind == "failure" then {function: $what} else {} end;

# A finding for a guest that died, from what `explain` made of its console.
def last_words($last; $console):
	(map(select(.type == "explanation" and (.fallout or .routine | not)))[0] //
		{kind: "silence", function: "unknown", summary: "The guest stopped, and its console does not say why."}) |
	{type: "finding", rule: "kernel-report", time: 0, id: 0, at: {function, offset: 0, size: 0, module: null},
	 object: {kind: "unknown"}, task: {pid: 0, comm: "unknown"},
	 kernel_report: {kind, function, summary: "\(.summary) The guest died of it; see \($console).", allocated_by, freed_by, known_bug, fallout: false},
	 key: "kernel-report:\(.kind):\(.function)", action: "reported", from_console: true} +
	if $last == "" then {} else {injected: ($last | injection)} end;

def sum_by_name: reduce (.[] | to_entries[]) as $entry ({}; .[$entry.key] += $entry.value);

# A leak that several paths have led to is one finding for each.
def each_cause: if .record.injected.others then .record.injected = (.record.injected | del(.others), .others[]) else . end;

# Offsets differ between two builds. One leak may be old on one path, and new on another.
def cause: [.key] + if .rule == "leak" and .injected.function then [.injected.function, .injected.stack[:3][]?.function] else [] end;

# A guest ends at its first hang, so it is chance which other tasks are seen to wait behind that.
def mark_old_hangs:
	map(select(.was_there_before and (.rule | IN("stuck-teardown", "destroy-in-handler"))).injected.path // empty) as $paths |
	map(if .rule == "stuck-teardown" and (.injected.path | IN($paths[])) then .was_there_before = true else . end);

# The console only repeats what the tracer has said of the same path.
def findings($replay; $command; $before; $every_cause):
	($before | map(select(.type == "finding") | cause)) as $old |
	map(select(.record.type == "finding") | each_cause) | . as $all |
	map(select(.record.injected.path as $path | (.record.from_console | not) or
		all($all[].record; .from_console or .injected.path != $path))) |
	map((.guest | capture("-(?<name>[^/]*)/").name) as $workload | .record | del(.from_console) |
		if .injected then
			.injected.replay = "\($replay)-r \(.injected.path) " + if $workload == "command" then "-- \($command)" else "-w \($workload)" end
		else . end |
		cause as $cause | if any($old[]; . == $cause) then .was_there_before = true else . end) | mark_old_hangs |
	unique_by(if $every_cause then cause else [.key, .was_there_before] end) | sort_by(.was_there_before) | to_entries | map(.value + {id: (.key + 1)});

# $last names each share's last guest. One that never ran, or that died, counts as one path left.
# So does taking no path at all, which has tested nothing.
def merged($replay; $command; $taken; $last; $before; $every_cause):
	findings($replay; $command; $before; $every_cause) as $findings | ($findings | map(select(.was_there_before | not))) as $new |
	{paths: {left: 1}, losses: {paths: 1}} as $unknown |
	map(select(.record.type == "summary")) as $ends | ($ends | map(.record)) as $summaries |
	($last | split("\n")[:-1] | map(. as $name | first($ends[] | select(.guest == "./\($name)/trace.json").record) // $unknown) +
		if $taken == 0 then [$unknown] else [] end) as $final |
	($summaries | map(.losses) | sum_by_name | .paths = ($final | map(.losses.paths) | add)) as $losses |
	first(.[].record | select(.type == "start")), $findings[],
	{type: "summary", time: ($summaries | map(.time) | max // 0),
	 created: ($summaries | map(.created) | sum_by_name),
	 findings: ($new | length), by_rule: ($new | map({(.rule): 1}) | sum_by_name),
	 suppressed: 0, stuck: 0, losses: $losses, lost: ($losses | add), complete: (($losses | add) == 0),
	 command_status: ($final | map(.command_status // 0) | max),
	 covered: ($summaries | map(.covered // empty) | reduce (.[] | to_entries[]) as $list ({}; .[$list.key] |= (. + $list.value | unique))),
	 paths: {$taken, left: ($final | map(.paths.left) | add), unrepeated: ($final | map(.paths.unrepeated // 0) | add)}};
