/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turns the rows of probes.h into programs: fentry and fexit, or kprobes where the file defines
 * BY_KPROBE. The programs of a row are called enter_<function>_<KIND> and exit_<function>_<KIND>.
 */
#ifndef RDMALIFE_PROBE_H
#define RDMALIFE_PROBE_H

#include "engine.h"
#include "gates.h"
#include "registers.h"
#include "turns.h"

/* The terms of a row's expressions. */
#define RET return_value(hit)
#define FIELD(n, type, pointer) read_word(ARG(n) + OFFSET(type, pointer))
/* As FIELD(), with no helper on any kernel, if the argument is declared with that type. */
#define MEMBER(n, type, field) as_number(((struct type **)hit->ctx)[n]->field)
/* The same for a field that is no pointer, whatever its width is in this kernel. */
#define MEMBER_NUMBER(n, type, field) \
	((__s64)BPF_CORE_READ_BITFIELD(((struct type **)hit->ctx)[n], field))
#define OUTER(n, type, field) (ARG(n) - OFFSET(type, field))
#define GATED FACT_GATED
#define OPTIONAL(object) ((object) ?: NO_OBJECT)

#ifdef BY_KPROBE

#define ENTER_SECTION(function) "kprobe"
#define EXIT_SECTION(function) "kretprobe"
#define OBJECT_AT_EXIT(object) recall(hit)
#define ARG(n)                                                                          \
	({                                                                              \
		_Static_assert((n) < NR_REGISTER_ARGUMENTS, "it is not in a register"); \
		register_argument(hit->ctx, n);                                         \
	})

static __always_inline __u64 object_size(void);

/* Keeps the object for the kretprobe. Returns false if that will not run. */
static __always_inline bool expect_exit(const struct hit *hit, enum site site)
{
	struct extent object = { hit->address, object_size() };
	struct task_site key = { hit->pid, site };
	__s32 *waiting = &shared.site_kretprobes[site];

	if (*waiting >= kretprobe_instances(settings.nr_cpus)) {
		lose(LOSS_CALLS);
		return false;
	}
	if (!bpf_map_update_elem(&returning, &key, &object, BPF_NOEXIST)) {
		__sync_fetch_and_add(waiting, 1);
		return true;
	}
	/* The task's last call here lost its exit. */
	lose(LOSS_CALLS);
	return !bpf_map_update_elem(&returning, &key, &object, BPF_EXIST);
}

static __always_inline __u64 recall(const struct hit *hit)
{
	struct task_site key = { hit->pid, hit->site };
	struct extent *object = bpf_map_lookup_elem(&returning, &key);
	__u64 address;

	if (!object)
		return NO_OBJECT;
	address = object->address;
	__sync_fetch_and_add(&shared.site_kretprobes[bounded(key.site, MAX_SITES)], -1);
	bpf_map_delete_elem(&returning, &key);
	return address;
}

#else

#define ENTER_SECTION(function) "fentry/" #function
#define EXIT_SECTION(function) "fexit/" #function
#define OBJECT_AT_EXIT(object) (object)
#define ARG(n) as_number(((void **)hit->ctx)[n])

/* The verifier lets no program load a pointer to a function from its context. */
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

static __always_inline bool expect_exit(const struct hit *hit, enum site site)
{
	return true;
}

#endif

#define PROGRAM(section, name, at_exit, function, kind_, role_, object, facts_, action)     \
	SEC(section)                                                                        \
	int name##_##function##_##kind_(void *ctx)                                          \
	{                                                                                   \
		struct hit this = { .ctx = ctx,                                             \
				    .site = SITE(function, kind_),                          \
				    .kind = KIND_##kind_,                                   \
				    .role = ROLE_##role_ };                                 \
		struct hit *hit = &this;                                                    \
                                                                                            \
		if (!(at_exit))                                                             \
			hit->address = (object);                                            \
		if ((is_idle(hit) && settings.copy == COPY_ONLY) || !my_turn(hit, at_exit)) \
			return 0;                                                           \
		if (at_exit)                                                                \
			hit->address = (object);                                            \
		if (!(at_exit) || hit->role == ROLE_CREATE)                                 \
			note_site(hit);                                                     \
		hit->facts = (facts_);                                                      \
		action;                                                                     \
		return 0;                                                                   \
	}

#define ENTER(function, kind, role, object, facts, action) \
	PROGRAM(ENTER_SECTION(function), enter, false, function, kind, role, object, facts, action)
#define EXIT(function, kind, role, object, facts, action)                                         \
	PROGRAM(EXIT_SECTION(function), exit, true, function, kind, role, OBJECT_AT_EXIT(object), \
		facts, action)
/* An entry that must be matched by an exit. */
#define SPAN(function, kind, role, object, facts, at_entry, at_exit)       \
	ENTER(                                                             \
		function, kind, role, object, facts,                       \
		if (expect_exit(hit, SITE(function, kind))) { at_entry; }) \
	EXIT(function, kind, role, object, 0, at_exit)

/* clang-format off */
#define PROGRAMS_CREATE(f, k, o, x)	EXIT(f, k, CREATE, o, x, on_create(hit, KIND_##k))
#define PROGRAMS_PUBLISH(f, k, o, x)	ENTER(f, k, PUBLISH, o, x, on_create(hit, KIND_##k))
#define PROGRAMS_CHECK(f, k, o, x)	ENTER(f, k, CHECK, o, x, on_check(hit))
#define PROGRAMS_CALL(f, k, o, x)	SPAN(f, k, CALL, o, x, on_enter(hit), on_return(hit))
#define PROGRAMS_HANDOFF(f, k, o, x)	SPAN(f, k, HANDOFF, o, x, on_enter(hit), on_return(hit))
#define PROGRAMS_LOCKED(f, k, o, x)	SPAN(f, k, LOCKED, o, x, on_enter(hit), on_early_return(hit))
#define PROGRAMS_UNLOCK(f, k, o, x)	SPAN(f, k, UNLOCK, o, x, on_check(hit), on_unlock(hit))
#define PROGRAMS_HANDLER(f, k, o, x)	ENTER(f, k, HANDLER, o, x, on_event(hit))
#define PROGRAMS_DESTROY(f, k, o, x)	ENTER(f, k, DESTROY, o, x, on_destroy(hit))
#define PROGRAMS_FREE(f, k, o, x)	SPAN(f, k, FREE, o, x, on_destroy(hit), on_free(hit, false))
#define PROGRAMS_TRY_FREE(f, k, o, x)	SPAN(f, k, TRY_FREE, o, x, on_destroy(hit), on_free(hit, (int)RET))
#define PROGRAMS_TEARDOWN(f, k, o, x)	SPAN(f, k, TEARDOWN, o, x, on_teardown(hit), teardown_ends(hit, bpf_ktime_get_ns()))
/* clang-format on */

#define AS_PROGRAMS(function, kind, role, object, facts) \
	PROGRAMS_##role(function, kind, object, facts)

#endif
