# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Shared by the scripts that run on the host.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${RDMALIFE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rdmalife}
SERIES=(6.1 6.12)

# depmod, modprobe and bpftool are in sbin, which Debian leaves off a user's PATH.
PATH=$PATH:/usr/sbin:/sbin

say() {
	echo "==> $*" >&2
}

die() {
	echo "${0##*/}: $*" >&2
	exit 2
}

# Prints the comment that opens the calling script.
usage() {
	sed -n '3,/^[^#]/s/^# \?//p' "$0"
}

as_root() {
	if ((EUID == 0)); then
		"$@"
	elif command -v sudo >/dev/null; then
		sudo "$@"
	else
		die "root is needed for '$*', and sudo is missing; run that command as root"
	fi
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
	local output

	output=$("$@" 2>&1) && return
	echo "$output" >&2
	return 1
}

# lock FILE: waits for other holders, and holds it until this shell exits.
lock() {
	local fd

	mkdir -p "${1%/*}"
	exec {fd}>"$1"
	flock "$fd"
}
