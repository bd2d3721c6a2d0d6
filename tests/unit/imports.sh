#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The check of the source tree's layers passes, and fails on each way of breaking them.
. "$(dirname "$0")/../selftests/lib.sh"

# refuses FILE LINE REASON
refuses() {
	rm -rf "$work/tree" && mkdir -p "$work/tree/${1%/*}" && cp -r bpf include loader "$work/tree" &&
		echo "$2" >>"$work/tree/$1" && exits 1 "^$1:.*$3" scripts/check-imports "$work/tree"
}

check "the tree passes" scripts/check-imports
check "an import from above" refuses loader/util/files.c '#include "model/item.h"' 'layers below'
check "an import from the same layer" refuses loader/trace/leaks.c '#include "render/text.h"' 'layers below'
check "a new folder" refuses loader/extra/a.c 'int a;' 'no layer'
check "json-c in a rule" refuses loader/trace/leaks.c 'json_object *leak;' 'json-c'
check "a word that was not checked" refuses loader/kinds/qp.c 'n = word.unchecked;' 'need'
check "the engine including BPF code" refuses bpf/engine/rules.h '#include "maps.h"' 'engine may'
check "a kind named in a renderer" refuses loader/render/text.c 'is(kind, "qp");' 'own files'
finish
