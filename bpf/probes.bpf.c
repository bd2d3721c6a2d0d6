// SPDX-License-Identifier: GPL-2.0
/*
 * Turns the rows of include/kinds/ into programs. It is compiled once for each module, with
 * THIS_MODULE set, and with BY_KPROBE where include/probed_modules.h asks for kprobes. All rows on
 * one function share two programs, enter_<function> and exit_<function>.
 */
#include "origins.h"
#include "engine/rules.h"
#include "gates.h"
#include "turns.h"

#ifdef BY_KPROBE
#include "kretprobes.h"
#define ENTER_SECTION(function) "kprobe"
#define EXIT_SECTION(function) "kretprobe"
#define OBJECT_AT_EXIT(object) recall(hit)
#define EXPECT_EXIT expect_exit(hit)
#else
#define ENTER_SECTION(function) "fentry/" #function
#define EXIT_SECTION(function) "fexit/" #function
#define OBJECT_AT_EXIT(object) (object)
#define EXPECT_EXIT true
#endif

#ifdef PROBES_IN_vmlinux
#include "sentinels.h"
#endif

/* clang-format off */
/* A row's part in the program at its function's entry or exit. The compiler drops what is not used. */
#define ROW(function, kind_, role_, object, facts_)						\
	enum { function##_##kind_##_role = ROLE_##role_ };					\
												\
	static __always_inline bool function##_##kind_##_is_idle(void *ctx)			\
	{											\
		struct hit this = { .ctx = ctx, .kind = KIND_##kind_, .role = ROLE_##role_ };	\
		struct hit *hit = &this;							\
												\
		hit->address = (object);							\
		return is_idle(hit);								\
	}											\
												\
	static __always_inline void function##_##kind_(void *ctx, bool at_exit, __u64 ids)	\
	{											\
		struct hit this = { .ctx = ctx, .site = SITE(function, kind_),			\
				    .pid = (__u32)ids, .tgid = ids >> 32,			\
				    .kind = KIND_##kind_, .role = ROLE_##role_, .at_exit = at_exit }; \
		struct hit *hit = &this;							\
		bool paired = acts_at_entry(hit->role) && acts_at_exit(hit->role);		\
												\
		if (at_exit ? !acts_at_exit(hit->role) : !acts_at_entry(hit->role))		\
			return;									\
		hit->address = at_exit && paired ? OBJECT_AT_EXIT(object) : (object);		\
		if (is_idle(hit))								\
			return;									\
		if (!at_exit || !paired) {							\
			note_site(hit);								\
			hit->facts = (facts_);							\
		}										\
		if (at_exit)									\
			engine_exit(hit, hit->role == ROLE_TRY_FREE && (int)RET);		\
		else if (!paired || EXPECT_EXIT)						\
			engine_enter(hit);							\
	}

#define RUN_ROW(function, kind) function##_##kind(ctx, at_exit, ids);
#define AND_IS_CHECK(function, kind) && (enum role)function##_##kind##_role == ROLE_CHECK
#define AND_IS_IDLE(function, kind) && function##_##kind##_is_idle(ctx)
#define PROGRAM_NUMBER (THIS_MODULE << 16 | __COUNTER__)

/* A program of checks alone has its work out of line, so that its idle runs save no registers. */
#define PROGRAMS(function)									\
	static __always_inline void rows_##function(void *ctx, bool at_exit)			\
	{											\
		__u64 ids = bpf_get_current_pid_tgid();						\
												\
		if (shared.phase == PHASE_TRACING) {						\
			ROWS_OF_##function(RUN_ROW)						\
		}										\
	}											\
												\
	static __noinline __attribute__((unused)) int checks_##function(void *ctx)		\
	{											\
		rows_##function(ctx, false);							\
		return 0;									\
	}											\
												\
	SEC(ENTER_SECTION(function)) int enter_##function(void *ctx)				\
	{											\
		if (!my_turn(ctx, PROGRAM_NUMBER))						\
			return 0;								\
		if (!(true ROWS_OF_##function(AND_IS_CHECK)))					\
			rows_##function(ctx, false);						\
		else if (!(true ROWS_OF_##function(AND_IS_IDLE)))				\
			checks_##function(ctx);							\
		return 0;									\
	}											\
												\
	SEC(EXIT_SECTION(function)) int exit_##function(void *ctx)				\
	{											\
		if (my_turn(ctx, PROGRAM_NUMBER))						\
			rows_##function(ctx, true);						\
		return 0;									\
	}

/*
 * Only this module's part of a list is expanded. The build defines PROBES_IN_<module> as a comma
 * for this module alone, which makes the macro after it the second argument of SECOND().
 */
#define NOTHING(...)
#define SECOND(first, second, ...) second
#define CHOOSE(...) SECOND(__VA_ARGS__)
#define AS_OWN_ROW(module, ...) CHOOSE(PROBES_IN_##module ROW, NOTHING, )(__VA_ARGS__)
#define AS_OWN_PROGRAMS(module, ...) CHOOSE(PROBES_IN_##module PROGRAMS, NOTHING, )(__VA_ARGS__)

/*
 * The analyzer does not know that a field has one of the sizes in BPF_CORE_READ_BITFIELD(), and a
 * row's two ways to its object may be the same.
 */
/* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign,bugprone-branch-clone) */
ALL_PROBES(AS_OWN_ROW)
ALL_FUNCTIONS(AS_OWN_PROGRAMS)
/* clang-format on */
