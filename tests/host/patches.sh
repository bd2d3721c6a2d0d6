#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each patch passes checkpatch and applies by itself. A build takes any choice of modules and fixes,
# and deals with a source that has a patch already or rejects one.
. "$(dirname "$0")/../selftests/lib.sh"

TOP=$here/../..
# shellcheck source=../../kmod/catalogue.sh
. "$TOP/kmod/catalogue.sh"
source=$("$TOP/scripts/kernel" source "$1") || exit
release=$("$TOP/scripts/kernel" release "$1")
series=$(cut -d. -f1,2 <<<"$release")

# applies FIX...: in that order, and leaves the source as it was.
applies() {
	local fix

	for fix in "$@"; do
		cat "$(patch_of "$fix" "$series")"
	done >"$work/patch"
	git -C "$work/source" apply --check "$work/patch"
}

passes_checkpatch() {
	"$source/scripts/checkpatch.pl" --no-tree --no-signoff --quiet --ignore UNKNOWN_COMMIT_ID "$1" </dev/null
}

# builds NAMES OPTION...
builds() {
	diff <(echo "$1") <("$TOP/kmod/build" -n "${@:2}" "$release" -)
}

version_is() {
	modinfo -F version "$work/modules/$1.ko" | grep -x "rdmalife-[^+]*$2"
}

cp -r "$source" "$work/source"
for fix in "${all_fixes[@]}"; do
	has_patch "$fix" "$series" || continue
	check "checkpatch: $fix" passes_checkpatch "$(patch_of "$fix" "$series")"
	# shellcheck disable=SC2086
	check "it applies by itself" applies ${about[$fix.needs]-} "$fix"
	check "and has a test" test -e "$TOP/tests/fixes/$fix/test.sh"
done
for patch in "$TOP"/kmod/gates/*.patch; do
	check "checkpatch: gates/${patch##*/}" passes_checkpatch "$patch"
done
make -s -C "$TOP" kmod KREL="$release" >"$work/err" 2>&1
check "all fixes and gates apply together" eval "test $? = 0 && ! grep 'leaving out' $work/err"
check "every fix is in the series" diff <(ls "$TOP/kmod/fixes") <(printf '%s\n' "${all_fixes[@]}" | sort)

check "a + adds to the default modules" builds 'rdma_cm rdma_ucm rdma_rxe smc ib_core nvme-rdma rdmalife_hooks' -f all -m +nvme_rdma
check "a fix brings its module, and no gates" builds 'rdma_cm rdma_ucm rdma_rxe smc ib_core siw' -f siw-pbl-leak
check "an unknown module" exits 2 "cannot build 'nothing'" env KSRC="$source" "$TOP/kmod/build" -m nothing "$release" -
check "an unknown fix" exits 2 "there is no fix 'nfs'" "$TOP/kmod/build" -n -f nfs "$release" -
check "a fix of another module" exits 2 'is a fix of siw' "$TOP/kmod/build" -n -m smc -f siw-pbl-leak "$release" -
check "a bug that is open" exits 2 'has no patch' "$TOP/kmod/build" -n -f rds-bind-put "$release" -
mkdir "$work/modules" && touch "$work/modules/smc.ko"
must "$TOP/kmod/build" -m nvme-rdma -f nvme-connect-removal "$1" "$work/modules"
check "a module lists its fixes, with those that they need" version_is nvme-rdma +nvme-id-last+nvme-connect-removal
check "and an earlier build's modules are gone" test ! -e "$work/modules/smc.ko"

must patch -s -d "$work/source" -p1 <"$(patch_of cma-id-table "$series")"
sed -i 's/cma_check_port(id_priv->bind_list, id_priv, 0)/cma_check_port(id_priv->bind_list, id_priv, false)/' "$work/source/drivers/infiniband/core/cma.c"
sed -i 's/^#include "cma_trace.h"/& /' "$work/source/drivers/infiniband/core/cma.c"
KSRC=$work/source "$TOP/kmod/build" -f all -m rdma_cm "$1" "$work/modules" 2>"$work/err"
check "a patch that does not apply does not stop the build" test $? = 0
check "it is left out with a note" grep 'leaving out cma-listen, as it does not apply' "$work/err"
check "and so are gates" grep 'leaving out the gates of rdma_cm' "$work/err"
check "one that is there already is skipped with a note" grep 'skipping cma-id-table' "$work/err"
check "the module lists only what it has" eval 'version_is rdma_cm "+cma-id-table+.*" | grep -v -e cma-listen -e gates'
check "a fix that was asked for by name is not left out" says 2 'cannot build with cma-listen' \
	env KSRC="$work/source" "$TOP/kmod/build" -m rdma_cm -f cma-listen "$1" "$work/modules"

mkdir "$work/config" && printf 'CONFIG_%s\n' INFINIBAND=m INFINIBAND_ADDR_TRANS=y INFINIBAND_USER_ACCESS=m SMC=y >"$work/config/.config"
KDIR=$work/config check "the default modules are those that the kernel has" builds 'rdma_cm rdma_ucm ib_core rdmalife_hooks'
KDIR=$work/config check "one that is built in is refused" exits 2 'built into this kernel' "$TOP/kmod/build" -n -m smc "$release" -
finish
