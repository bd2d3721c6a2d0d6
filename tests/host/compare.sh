#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: tests/host/compare.sh KERNEL [--all | --siw] DISTURBANCE [WORKLOAD...]
#
# The same workloads are disturbed in the same way on the stock modules and on those of `make kmod`.
# Nothing that a user sees may be worse on ours. OURS names a directory with other modules to compare,
# such as those of an earlier release.
#
#   --all  ours has every module for which there is a patch, and so the ULPs too
#   --siw  the same, and the devices are siw's and not rxe's
. "$(dirname "$0")/../selftests/lib.sh"

# Ours get twice as long, so that a wait which ends near the limit is no difference.
LIMIT=30

top=$here/../..
release=$("$top/scripts/kernel" release "$1") || exit
shift
logs=$built/logs/compare-$(tr ' ' + <<<"${*#--}")@$release${OURS:+-other}
provider=rxe every_patch=''
[[ $1 != --siw ]] || provider=siw
[[ $1 != --@(all|siw) ]] || { every_patch=1 && shift; }

# A race in the iSCSI target, which neither side changes. Stock logs it in some runs and not in others.
AT_RANDOM='WARNING: .* iscsit_release_cmd\+'

# The titles have no address, offset or line, as those differ between two builds.
complaints() {
	grep -aE "$COMPLAINT|blocked for more than|Kernel panic" "$1" | grep -avE "$AT_RANDOM" | tr -d '\r' |
		sed -E 's/^\[[^]]*\] *//; s/CPU: .* at [^ ]+ /in /; s/(\.[a-z]+\.[0-9]+)*\+0x.*//; s/(0x)?[0-9a-f]{8,}|[0-9]+/N/g; s/^/logged /'
}

# observe NAME LIMIT [GUEST-OPTION...]
observe() {
	"$top/scripts/guest" -k "$release" --bare -t 900 -l "$logs.$1.console" -a "$QUICK_BOOT" "${@:3}" -- \
		env PROVIDER=$provider "$top/tests/compare/guest" "$2" "${scenario[@]}" >"$logs.$1" 2>&1
	complaints "$logs.$1.console" >>"$logs.$1"
}

# A workload that never worked would compare as equal.
all_worked() {
	grep ' before ok$' "$logs.$1" && ! grep -E '^# [a-z_]+: cannot|^not ok' "$logs.$1" &&
		! grep '^seen .* before ' "$logs.$1" | grep -v 'ok$'
}

# So would a stock module that was loaded in the place of ours.
all_were_ours() {
	! basename -a -s .ko "$OURS"/*.ko | tr - _ | sed 's/^/unpatched /' | grep -xFf - "$logs.ours"
}

modules_with_patches() (
	. "$top/scripts/lib.sh"
	# shellcheck source=../../kmod/catalogue.sh
	. "$top/kmod/catalogue.sh"
	for fix in "${all_fixes[@]}"; do
		is_open "$fix" || echo "${about[$fix.module]}"
	done | sort -u | paste -sd,
)

scenario=("$@")
QUICK_BOOT=$(. "$top/scripts/lib.sh" && echo "$QUICK_BOOT")
if [[ -z ${OURS-} && -n $every_patch ]]; then
	OURS=$built/compare/$release
	must "$top/kmod/build" -f all -m "+$(modules_with_patches)" "$release" "$OURS"
elif [[ -z ${OURS-} ]]; then
	OURS=$built/kmod/$release
	must make -s -C "$top" kmod KREL="$release"
fi
observe stock $LIMIT &
observe ours $((2 * LIMIT)) --modules "$OURS"
wait

check "the workloads work on stock" all_worked stock
check "and on ours" all_worked ours
check "which were loaded" all_were_ours
"$top/tests/compare/judge" "$logs.stock" "$logs.ours" >"$work/differences"
status=$?
sort "$work/differences" | comment
check "ours are no worse under $1" test $status = 0
finish
