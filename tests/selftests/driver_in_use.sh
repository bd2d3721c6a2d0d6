#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An adapter's driver that is in a set is swapped only while nothing uses its device, and the user is
# told first what will go away.
. "$(dirname "$0")/lib.sh"

instance() {
	stat -c %i /sys/class/infiniband/card0/
}

need
need_throwaway
need_module ib_uverbs
module_file card >/dev/null || skip_all "needs module/card.ko, built for this kernel"
mkdir "$work/set" && cp "$(module_file card)" "$work/set"
must insmod "$work/set/card.ko"
before=$(instance)

sleep 1000 3<"/dev/infiniband/$(ls /sys/class/infiniband/card0/device/infiniband_verbs)" &
user=$!
must wait_for grep -qx sleep /proc/$user/comm
check "the process has no reference to the driver" grep -x 0 /sys/module/card/refcnt
check "load names the device, its user, and the other way" says 2 \
	"card's device card0 is in use by sleep \\(pid $user\\).*modules install" rdmalife modules load --dir "$work/set"
check "and leaves the device alone" test "$(instance)" = "$before"
kill $user && wait $user

check "once it is idle, load says what goes away" says 0 'its device card0 will go away' rdmalife modules load --dir "$work/set"
check "and the device is there anew" test "$(instance)" -ne "$before"
expect_quiet_kernel
finish
