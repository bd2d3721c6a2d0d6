#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# On another distribution, `make kmod` fetches nothing, and says how to get what is missing there.
. "$(dirname "$0")/lib.sh"

# tells OS-RELEASE PATTERN [ARGUMENT...]
tells() {
	tr ';' '\n' <<<"$1" >/etc/os-release
	says 2 "$2" make -C "$here/../.." kmod "${@:3}"
}

need make
need_throwaway
[[ -e $here/../../kmod/build ]] || skip_all "needs a checkout"
mkdir -p "$work/headers/include/generated" && touch "$work/headers/Module.symvers"
echo '#define UTS_RELEASE "6.12.0-55.el10.x86_64"' >"$work/headers/include/generated/utsrelease.h"
check "headers on a rebuild of RHEL" tells 'ID=almalinux;ID_LIKE="rhel centos fedora"' 'dnf install kernel-devel-6'
check "source there" tells 'ID=rhel' 'dnf download --source kernel-core-6.12.0-55.el10$' KDIR="$work/headers"
check "source on SLES" tells 'ID=sles;ID_LIKE=suse' 'zypper install kernel-source=' KDIR="$work/headers"
check "headers on Ubuntu" tells 'ID=ubuntu;ID_LIKE=debian' 'apt install linux-headers-6'
finish
