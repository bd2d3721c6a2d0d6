#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tree that DKMS gets has the scripts that its build reads. `make test-deb` builds from it.
. "$(dirname "$0")/../selftests/lib.sh"

must make -s install-dkms DESTDIR="$work"
check "it names the modules to build" eval "KDIR=$work $work/usr/src/rdmalife-*/kmod/build -n -f all 6.12.0 - | grep -w rdma_cm"
finish
