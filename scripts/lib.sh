# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# Shared by the scripts that run on the host.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${RDMALIFE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rdmalife}
KERNELS=(6.1 6.12)
VERSION=$(<"$TOP/.version")
# For a test's guest. No test is about these. Emulating the mitigations takes a third of the time, and
# QEMU translates a program anew for each address that it runs at.
QUICK_BOOT='mitigations=off norandmaps cryptomgr.notests'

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

has_kvm() {
	[[ -w /dev/kvm ]] && grep -qwE 'vmx|svm' /proc/cpuinfo
}

# binutils_for KDIR: the prefix of the tools for that kernel's architecture.
binutils_for() {
	[[ $(uname -m) == aarch64 ]] || ! grep -qx CONFIG_ARM64=y "$1/.config" || echo "${CROSS_COMPILE:-aarch64-linux-gnu-}"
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

refresh_lists() {
	say "refreshing the package lists"
	if [[ -n ${APT_CONFIG-} ]]; then
		apt-get -qq update >&2 || true
	else
		as_root apt-get -qq update >&2 || true
	fi
}

# mirror_of CODENAME: where this machine gets that part of Debian 12 from.
mirror_of() {
	# shellcheck disable=SC2016
	APT_CONFIG='' apt-get indextargets --format '$(REPO_URI)' "Codename: $1" 'Origin: Debian' | sed -n 1p | grep .
}

# use_suite SUITE [ARCH]: from now on, this shell's apt knows only that suite of Debian, and takes
# nothing to be installed. Its lists are in the cache, so this machine's own are left alone.
use_suite() {
	local base=${1%-backports} state=$CACHE/apt/$1-${2:-amd64} mirror
	local line='deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg check-valid-until=no]'

	mkdir -p "$state"/{lists,archives}/partial
	(
		lock "$state.lock"
		# The releases of kernels change about once a week.
		[[ -z $(find "$state" -maxdepth 1 -name fresh -mtime -1) ]] || exit 0
		mirror=$(mirror_of bookworm || { APT_CONFIG='' refresh_lists && mirror_of bookworm; }) ||
			die "apt knows no mirror of Debian 12, where $1 is expected too"
		{
			echo "$line $mirror $base main"
			[[ $1 == "$base" ]] || echo "$line $mirror $1 main"
			! mirror=$(mirror_of bookworm-security) || [[ $1 != "$base" ]] || echo "$line $mirror $base-security main"
		} >"$state/sources.list"
		: >"$state/status"
		printf '%s "%s";\n' Dir::Etc::SourceList "$state/sources.list" Dir::Etc::SourceParts - \
			Dir::State::Lists "$state/lists" Dir::State::Status "$state/status" Dir::Cache "$state" \
			APT::Architecture "${2:-amd64}" APT::Architectures:: "${2:-amd64}" APT::Sandbox::User "$(id -un)" \
			Acquire::Languages none >"$state/config"
		[[ $1 == "$base" ]] || echo "APT::Default-Release \"$1\";" >>"$state/config"
		say "reading the list of packages in $1"
		APT_CONFIG=$state/config quietly apt-get -qq update --error-on=any || die "cannot read the list of Debian's $1"
		touch "$state/fresh"
	) || exit
	export APT_CONFIG=$state/config
}

# Leaves the packages in $work/debs.
download() {
	say "downloading $*"
	mkdir -p "$work/debs"
	(cd "$work/debs" && apt-get -q -o APT::Sandbox::User="$(id -un)" download "$@" >&2) ||
		die "cannot download $*; if Debian has replaced it, run 'apt-get update' and try again"
}

# The same, and their files in $work/tree.
unpack() {
	local deb

	download "$@"
	for deb in "$work"/debs/*.deb; do
		say "unpacking ${deb##*/}"
		dpkg-deb -x "$deb" "$work/tree"
		rm "$deb"
	done
}

# The payload of a bzImage is the vmlinux, compressed. Its place is in the boot protocol's header.
extract_vmlinux() {
	local sectors offset length unpack

	[[ -r $1 ]] || die "cannot read $1, which has the kernel's BTF"
	sectors=$(od -An -tu1 -j $((0x1f1)) -N1 "$1")
	read -r offset length < <(od -An -tu4 -j $((0x248)) -N8 "$1")
	((offset += (sectors + 1) * 512))
	# The last four bytes hold the unpacked size. Only gzip's format includes them.
	case $(od -An -tx1 -j "$offset" -N2 "$1") in
	' fd 37') unpack=xz length=$((length - 4)) ;;
	' 28 b5') unpack=zstd length=$((length - 4)) ;;
	' 1f 8b') unpack=gzip ;;
	*) die "$1 is not compressed with xz, zstd or gzip, so its BTF cannot be read" ;;
	esac
	dd if="$1" bs=1M iflag=skip_bytes,count_bytes status=none skip="$offset" count="$length" |
		$unpack -dc
}
