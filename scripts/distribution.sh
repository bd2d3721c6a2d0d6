# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# How each distribution gives out what a build needs.

# Prints debian, ubuntu, rhel or suse, or nothing.
distribution() {
	local name

	# shellcheck source=/dev/null
	for name in $(. /etc/os-release 2>/dev/null && echo "${ID-} ${ID_LIKE-}"); do
		case $name in
		debian | ubuntu | rhel | suse) echo "$name" && return ;;
		fedora) echo rhel && return ;;
		esac
	done
}

# how_to_get tools|headers|source RELEASE: prints lines to follow a message, if it knows any.
how_to_get() {
	local release=$2 series commands=()

	series=$(cut -d. -f1,2 <<<"$release")
	case $(distribution)-$1 in
	rhel-tools) commands=('sudo dnf install make gcc binutils dwarves patch rsync xz') ;;
	rhel-headers) commands=("sudo dnf install kernel-devel-$release") ;;
	rhel-source)
		commands=("dnf download --source kernel-core-${release%.*}"
			"rpm2cpio kernel-${release%.*}.src.rpm | cpio -i 'linux-*.tar.xz'"
			"make kmod KSRC=\$(echo \$PWD/linux-*.tar.xz)")
		;;
	suse-tools) commands=('sudo zypper install make gcc binutils dwarves patch rsync xz') ;;
	suse-headers) commands=("sudo zypper install kernel-${release##*-}-devel=\$(rpm -qf --qf '%{EVR}' /lib/modules/$release/modules.order)") ;;
	suse-source) commands=("sudo zypper install kernel-source=\$(rpm -qf --qf '%{EVR}' /lib/modules/$release/modules.order)") ;;
	ubuntu-tools | debian-tools) commands=('sudo apt install make gcc binutils dwarves patch rsync xz-utils') ;;
	ubuntu-headers | debian-headers) commands=("sudo apt install linux-headers-$release") ;;
	ubuntu-source)
		commands=("sudo sed -i 's/^Types: deb\$/Types: deb deb-src/' /etc/apt/sources.list.d/ubuntu.sources && sudo apt update"
			"apt source linux-image-unsigned-$release"
			"make kmod KSRC=\$(echo \$PWD/linux*-$series*/)")
		;;
	debian-source) commands=("sudo apt install linux-source-$series" "make kmod KDIR=/lib/modules/$release/build KSRC=/usr/src/linux-source-$series.tar.xz") ;;
	*) return 0 ;;
	esac
	printf '. On this distribution:'
	printf '\n    %s' "${commands[@]}"
}
