# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A dump can be read only on a machine of its own kind. For one of arm64, that is another guest.

is_foreign() {
	[[ $("$here/../../scripts/kernel" release "$1") == *-arm64 && $(uname -m) != aarch64 ]]
}

# read_in_guests KERNEL DUMP: from here on, `rdmalife` runs there. The dump must be in $work.
read_in_guests() {
	check "this machine refuses the dump" says 2 'it is of aarch64' rdmalife report --core "$2"
	reading_kernel=$1
	# shellcheck disable=SC2016,SC2317
	rdmalife() {
		local status=0

		"$here/../../scripts/guest" -k "$reading_kernel" --bare -s "$work" -t 300 -- \
			bash -c 'rdmalife "$@" >"$0/reader.out" 2>"$0/reader.errors"' "$work" "$@" </dev/null || status=$?
		cat "$work/reader.out"
		cat "$work/reader.errors" >&2
		return "$status"
	}
}
