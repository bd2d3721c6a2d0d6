# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# Applying the fixes and the gates to a copy of the source. It needs catalogue.sh.

# forms_of PREFIX USUAL: the patches to try. A series that nobody has examined may fit any of them.
forms_of() {
	local other

	for_series "$series" "$1" "$2"
	! is_among "$series" "${examined_series[*]}" || return 0
	for other in "$1"[0-9]*.patch; do
		[[ ! -e $other ]] || echo "$other"
	done
}

forms_of_fix() {
	forms_of "$TOP/kmod/fixes/$1/" "$TOP/kmod/fixes/$1/fix.patch"
}

forms_of_gates() {
	forms_of "$TOP/kmod/gates/$1." "$TOP/kmod/gates/$1.patch"
}

# try_patch PATCH OPTION...
try_patch() {
	patch -d "$work/source" -p1 --force --no-backup-if-mismatch "${@:2}" <"$1"
}

# The notes are kept with the build, so that they are shown whenever it is used.
remark() {
	echo "$*" >>"$work/modules/notes"
}

# apply_one NAME PATCH...: succeeds if the source then has one of them.
apply_one() {
	local patch

	for patch in "${@:2}"; do
		try_patch "$patch" --fuzz=0 --reverse --dry-run >/dev/null || continue
		remark "skipping $1: the source has it already"
		return
	done
	for patch in "${@:2}"; do
		try_patch "$patch" --fuzz=0 --dry-run >/dev/null || continue
		quietly try_patch "$patch" --fuzz=0 || die "cannot apply $patch"
		return
	done
	return 1
}

apply_fix() {
	local need forms why=''

	for need in ${about[$1.needs]-}; do
		! is_among "$need" "${left_out[*]}" || why="it needs $need"
	done
	mapfile -t forms < <(forms_of_fix "$1")
	[[ -n $why ]] || apply_one "$1" "${forms[@]}" || why="it does not apply to the source of $release"
	if [[ -z $why ]]; then
		applied+=("$1")
	elif is_among "$1" "${asked_fixes//,/ }"; then
		die "cannot build with $1, as $why"
	else
		left_out+=("$1")
		remark "leaving out $1, as $why"
	fi
}

# Leaves in $fixes and $gated only those that the source then has.
apply_patches() {
	local applied=() left_out=() name forms

	for name in "${fixes[@]}"; do
		apply_fix "$name"
	done
	fixes=("${applied[@]}") applied=()
	for name in "${gated[@]}"; do
		mapfile -t forms < <(forms_of_gates "$name")
		if apply_one "the gates of $name" "${forms[@]}"; then
			applied+=("$name")
		else
			remark "leaving out the gates of $name, as they do not apply to the source of $release"
		fi
	done
	gated=("${applied[@]}")
	# These must apply with the series and without it, which changes their context.
	for name in "${extras[@]}"; do
		quietly try_patch "$name" --fuzz=3 || die "$name does not apply to the source of $release"
	done
}
