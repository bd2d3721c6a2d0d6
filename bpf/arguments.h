/* SPDX-License-Identifier: GPL-2.0 */
/* The terms in which a probe's row, and a kind's header, speak of the probed call. */
#ifndef RDMALIFE_ARGUMENTS_H
#define RDMALIFE_ARGUMENTS_H

#include "maps.h"
#include "registers.h"

#define RET return_value(hit)
/* A pointer in the struct that argument n points to. */
#define FIELD(n, type, pointer) read_word(ARG(n) + OFFSET(type, pointer))
/* The same with no helper, for an fentry probe whose argument is declared with that type. */
#define MEMBER(n, type, field) as_number(((struct type **)hit->ctx)[n]->field)
/* As MEMBER(), for a field that is no pointer, whatever its width is in this kernel. */
#define MEMBER_NUMBER(n, type, field) \
	((__s64)BPF_CORE_READ_BITFIELD(((struct type **)hit->ctx)[n], field))
/* The struct of which argument n is that member. */
#define OUTER(n, type, field) (ARG(n) - OFFSET(type, field))
/* For a pointer that may be NULL by right. */
#define OPTIONAL(object) ((object) ?: NO_OBJECT)
/* The patched modules have a use gate at the function's start. */
#define GATED FACT_GATED

#ifdef BY_KPROBE

#define ARG(n)                                                                          \
	({                                                                              \
		_Static_assert((n) < NR_REGISTER_ARGUMENTS, "it is not in a register"); \
		register_argument(hit->ctx, n);                                         \
	})

static __always_inline __u64 function_argument(const struct hit *hit, int n)
{
	return register_argument(hit->ctx, n);
}

static __always_inline __u64 return_value(const struct hit *hit)
{
	return PT_REGS_RC((struct pt_regs *)hit->ctx);
}

#else

#define ARG(n) as_number(((void **)hit->ctx)[n])

/* For a pointer to a function, which the verifier lets no program load from its context. */
static __always_inline __u64 function_argument(const struct hit *hit, int n)
{
	__u64 value = 0;

	bpf_get_func_arg(hit->ctx, n, &value);
	return value;
}

static __always_inline __u64 return_value(const struct hit *hit)
{
	__u64 value = 0;

	bpf_get_func_ret(hit->ctx, &value);
	return value;
}

#endif

#endif
