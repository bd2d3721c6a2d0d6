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
	static __always_inline void function##_##kind_(void *ctx, bool at_exit, struct turn *turn) \
	{											\
		struct hit this = { .ctx = ctx, .site = SITE(function, kind_),			\
				    .kind = KIND_##kind_, .role = ROLE_##role_, .at_exit = at_exit }; \
		struct hit *hit = &this;							\
		bool paired = acts_at_entry(hit->role) && acts_at_exit(hit->role);		\
												\
		if (at_exit ? !acts_at_exit(hit->role) : !acts_at_entry(hit->role))		\
			return;									\
		if (!at_exit)									\
			hit->address = (object);						\
		if (!my_turn(hit, turn, is_idle(hit)))						\
			return;									\
		if (at_exit)									\
			hit->address = paired ? OBJECT_AT_EXIT(object) : (object);		\
		if (!at_exit || !paired) {							\
			note_site(hit);								\
			hit->facts = (facts_);							\
		}										\
		if (at_exit)									\
			engine_exit(hit, hit->role == ROLE_TRY_FREE && (int)RET);		\
		else if (!paired || EXPECT_EXIT)						\
			engine_enter(hit);							\
	}

#define PROGRAM(section, name, is_exit, rows)							\
	SEC(section) int name(void *ctx)							\
	{											\
		const bool at_exit = is_exit;							\
		struct turn turn = {};								\
												\
		rows return 0;									\
	}
#define RUN_ROW(function, kind) function##_##kind(ctx, at_exit, &turn);
#define PROGRAMS(function, rows)								\
	PROGRAM(ENTER_SECTION(function), enter_##function, false, rows)				\
	PROGRAM(EXIT_SECTION(function), exit_##function, true, rows)

/*
 * Only this module's part of a list is expanded. The build defines PROBES_IN_<module> as a comma
 * for this module alone, which makes the macro after it the second argument of SECOND().
 */
#define NOTHING(...)
#define SECOND(first, second, ...) second
#define CHOOSE(...) SECOND(__VA_ARGS__)
#define AS_OWN_ROW(module, ...) CHOOSE(PROBES_IN_##module ROW, NOTHING, )(__VA_ARGS__)
#define AS_OWN_PROGRAMS(module, ...) CHOOSE(PROBES_IN_##module PROGRAMS, NOTHING, )(__VA_ARGS__)

ALL_PROBES(AS_OWN_ROW)
ALL_FUNCTIONS(AS_OWN_PROGRAMS, RUN_ROW)
/* clang-format on */
