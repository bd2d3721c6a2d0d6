#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Modules that kmod/modules does not list are found in the kernel's Makefiles, and built checked.
. "$(dirname "$0")/../selftests/lib.sh"

is_checked() {
	modinfo -F depends "$work/set/$1.ko" | grep rdmalife_check
}

check "they build" "$here/../../kmod/build" -c -m irdma,bnxt_re,efa,rtrs,ksmbd "$1" "$work/set"
for module in irdma bnxt_re efa rtrs-{core,client,server} ksmbd; do
	check "$module is checked" is_checked "$module"
done
finish
