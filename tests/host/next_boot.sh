#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A set with mlx5_ib in it is swapped in under that driver and out again. It is then installed, and a
# guest that boots with those files has it. Another, booted with RDMA shut out, uninstalls it.
. "$(dirname "$0")/../selftests/lib.sh"

MODULES=(mlx5_ib rdma_ucm rdma_rxe smc)

are_checked() {
	ls /sys/module/rdmalife_check/holders/{mlx5_ib,ib_core,ib_uverbs}
}

are_stock() {
	[[ -d /sys/module/mlx5_ib ]] && ! is_patched mlx5_ib && ! is_patched ib_core && [[ ! -d /sys/module/rdmalife_check ]]
}

first_boot() {
	local ethernet

	must modprobe mlx5_ib
	ethernet=$(stat -c %i /sys/module/mlx5_core/initstate)
	mkdir "$work/without" && cp "$1"/*.ko "$work/without" && rm "$work/without/mlx5_ib.ko"
	check "a set without the driver leaves ib_core, and says so by its status" says 3 'ib_core is left as it is' \
		rdmalife modules load --checked --dir "$work/without"
	check "and does not touch the driver" not is_patched mlx5_ib
	must rdmalife modules restore >/dev/null
	check "with it, load names the driver" says 0 'the driver mlx5_ib will be unloaded' rdmalife modules load --checked --dir "$1"
	check "it and the core are checked" are_checked
	check "restore" rdmalife modules restore
	check "brings the stock ones back" are_stock
	check "the Ethernet driver has stayed" test "$(stat -c %i /sys/module/mlx5_core/initstate)" = "$ethernet"
	check "install names the way back" says 0 'modules uninstall' rdmalife modules install --checked --dir "$1"
	check "and changes nothing that is loaded" are_stock
}

second_boot() {
	must modprobe mlx5_ib
	check "the next boot has the set" are_checked
	check "restore works there too" rdmalife modules restore
	check "and gives the stock ones" are_stock
}

third_boot() {
	check "a boot can shut RDMA out" not modprobe mlx5_ib
	check "uninstall" rdmalife modules uninstall
	check "modprobe then takes the kernel's own" eval 'modinfo -n mlx5_ib | grep /kernel/'
}

if [[ $1 == *_boot ]]; then
	must mount --bind "$2/lib/modules" /lib/modules
	"$1" "$3"
	expect_quiet_kernel
	finish
fi

# boot FUNCTION [GUEST-OPTION...]
boot() {
	"$top/scripts/guest" -k "$release" --bare -t 600 -s "$disk" "${@:2}" -- "$0" "$1" "$disk" "$set" >"$work/$1" 2>&1
	check "${1/_/ }" test $? = 0 -a "$(grep -c '^ok' "$work/$1")" -ge 4
	comment "$work/$1"
}

top=$here/../..
release=$("$top/scripts/kernel" release "$1") || exit
image=$("$top/scripts/kernel" image "$release")
disk=$work/disk set=$built/faults/$release/mlx5
must "$top/kmod/build" -f all -m +mlx5_ib -c "$release" "$set"
# depmod would take minutes over all of the kernel's modules in an emulated guest.
mkdir "$disk"
{
	modprobe -d "$image" -S "$release" -C /dev/null --show-depends -a "${MODULES[@]}" | awk '$1 == "insmod" { print $2 }'
	printf '%s\n' "$image/lib/modules/$release"/modules.{order,builtin,builtin.modinfo}
} | sed "s|^$image/||" | (cd "$image" && xargs cp --parents -t "$disk" 2>/dev/null)
(cd "$disk/lib/modules/$release" && find kernel -type f | sed 's/\.xz$//' >modules.order)
must depmod -b "$disk" "$release"
boot first_boot
boot second_boot
boot third_boot -a module_blacklist=ib_core
finish
