# SPDX-License-Identifier: GPL-2.0
# Reads lines of "round side workload cost". $want is "table", or "drift": the most that the last
# round has moved any median.
def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def in_order(key): reduce (.[] | key) as $name ([]; if index([$name]) then . else . + [$name] end);
def shown: . * 1000 | round / 1000 | tostring | (if test("\\.") then . else . + "." end) + "000" |
	capture("(?<kept>^[0-9]+\\....)").kept;
def costs($side; $workload): map(select(.side == $side and .workload == $workload).cost);
def medians: group_by([.side, .workload]) | map(map(.cost) | median);

[inputs | split(" ") | {round: (.[0] | tonumber), side: .[1], workload: .[2], cost: (.[3] | tonumber)}] |
. as $all | in_order(.workload) as $workloads |
if $want == "drift" then
	(map(.round) | max) as $last |
	[medians, (map(select(.round < $last)) | medians)] | transpose | map(.[0] / .[1] - 1 | fabs) | max
else
	"| Set-up | \($workloads | join(" | ")) |", "|---|\($workloads | map("---|") | join(""))",
	(in_order(.side)[] as $side | "| \($side) | " + ($workloads | map(. as $workload |
		($all | costs("none"; $workload) | median) as $base | $all | costs($side; $workload) | map(. / $base) |
		"\(median | shown) (\(min | shown)-\(max | shown))") | join(" | ")) + " |"),
	"| none, in millions | " + ($workloads | map(. as $workload | $all | costs("none"; $workload) | median / 1e6 | round) | join(" | ")) + " |"
end
