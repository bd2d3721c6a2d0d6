# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# kmod/modules, kmod/series and each fix's `about`, as arrays. It needs scripts/lib.sh.

declare -A directory_of option_of words_of about
all_modules=() default_modules=() all_fixes=() examined_series=()

read_catalogue() {
	local name directory option words key value

	while read -r name directory option words; do
		[[ $name == [a-z]* ]] || continue
		all_modules+=("$name")
		directory_of[$name]=$directory option_of[$name]=$option words_of[$name]=$words
		[[ $words != *default* ]] || default_modules+=("$name")
	done <"$TOP/kmod/modules"
	while read -r name words; do
		[[ $name != examined: ]] || read -ra examined_series < <(sed -E 's/(\.[0-9]+)\.[0-9]+/\1/g' <<<"$words")
		[[ $name == [a-z]* && $name != *:* ]] || continue
		all_fixes+=("$name")
		# The values of a key that comes several times are lines.
		while read -r key value; do
			about[$name.${key%:}]+=${about[$name.${key%:}]:+$'\n'}$value
		done <"$TOP/kmod/fixes/$name/about"
	done <"$TOP/kmod/series"
}
read_catalogue

# is_among WORD WORD...: an argument may hold several.
is_among() {
	[[ " ${*:2} " == *" $1 "* ]]
}

# has_bug FIX SERIES
has_bug() {
	is_among "$2" "${about[$1.kernels]}"
}

is_open() {
	[[ -v about[$1.open] ]]
}

# has_patch FIX SERIES...: for any of them.
has_patch() {
	local series

	! is_open "$1" || return
	for series in "${@:2}"; do
		! has_bug "$1" "$series" || return 0
	done
	return 1
}

# nearest_series SERIES: itself if it has been examined, and else those next to it that have.
nearest_series() {
	if is_among "$1" "${examined_series[*]}"; then
		echo "$1"
	else
		printf '%s\n' "$1" "${examined_series[@]}" | sort -V | grep -xF -C1 -- "$1" | grep -vxF -- "$1"
	fi
}

# for_series SERIES PREFIX OTHERWISE: the patch of that series, if it needs one of its own.
for_series() {
	if [[ -e $2$1.patch ]]; then echo "$2$1.patch"; else echo "$3"; fi
}

# patch_of FIX SERIES
patch_of() {
	for_series "$2" "$TOP/kmod/fixes/$1/" "$TOP/kmod/fixes/$1/fix.patch"
}
