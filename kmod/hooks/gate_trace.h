/* SPDX-License-Identifier: GPL-2.0 */
/* The tracepoint through which a raw_tp.w program answers. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rdmalife

#if !defined(RDMALIFE_GATE_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define RDMALIFE_GATE_TRACE_H

#include <linux/tracepoint.h>

#include "gate.h"

/* The kernel defines it only in the pass over this file that makes BPF's glue. */
#ifndef DECLARE_TRACE_WRITABLE
#define DECLARE_TRACE_WRITABLE(call, proto, args, size) \
	DECLARE_TRACE(call, PARAMS(proto), PARAMS(args))
#endif

DECLARE_TRACE_WRITABLE(rdmalife_gate, TP_PROTO(struct gate *gate), TP_ARGS(gate),
		       sizeof(struct gate));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE gate_trace
#include <trace/define_trace.h>
