#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Thousands of interrupts allocate and free on top of a task that is inside a hook of --heap. Each
# call must be seen, and none twice.
. "$(dirname "$0")/lib.sh"

need
need_throwaway
module=$(module_file interrupter) || skip_all "needs module/interrupter.ko, built for this kernel"

rdmalife trace -o "$trace" --heap-module interrupter --leaks -- insmod "$module" >"$work/text" 2>"$work/errors"
expect "the allocations were followed" 'summary | .command_status == 0 and .created.allocation > 12000'
expect_clean
expect_quiet_kernel
finish
