// SPDX-License-Identifier: GPL-2.0
/*
 * Turns the rows of include/kinds/ into programs. It is compiled once for each module, with
 * THIS_MODULE set, and with BY_KPROBE where include/probed_modules.h asks for kprobes. The programs
 * of a row are called enter_<function>_<KIND> and exit_<function>_<KIND>.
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

#define PROGRAM(section, name, at_exit_, function, kind_, role_, object, facts_, action) \
	SEC(section)                                                                     \
	int name##_##function##_##kind_(void *ctx)                                       \
	{                                                                                \
		struct hit this = { .ctx = ctx,                                          \
				    .site = SITE(function, kind_),                       \
				    .kind = KIND_##kind_,                                \
				    .role = ROLE_##role_,                                \
				    .at_exit = (at_exit_) };                             \
		struct hit *hit = &this;                                                 \
                                                                                         \
		if (!hit->at_exit)                                                       \
			hit->address = (object);                                         \
		if ((is_idle(hit) && settings.copy == COPY_ONLY) || !my_turn(hit))       \
			return 0;                                                        \
		if (hit->at_exit)                                                        \
			hit->address = (object);                                         \
		if (!hit->at_exit || hit->role == ROLE_CREATE)                           \
			note_site(hit);                                                  \
		hit->facts = (facts_);                                                   \
		action;                                                                  \
		return 0;                                                                \
	}

/* clang-format off */
#define AT_ENTRY(function, kind, role, object, facts)						\
	PROGRAM(ENTER_SECTION(function), enter, false, function, kind, role, object, facts,	\
		engine_enter(hit))
#define AT_EXIT(function, kind, role, object, facts)						\
	PROGRAM(EXIT_SECTION(function), exit, true, function, kind, role, object, facts,	\
		engine_exit(hit, false))
#define AT_BOTH(function, kind, role, object, facts)						\
	PROGRAM(ENTER_SECTION(function), enter, false, function, kind, role, object, facts,	\
		if (EXPECT_EXIT) engine_enter(hit))						\
	PROGRAM(EXIT_SECTION(function), exit, true, function, kind, role,			\
		OBJECT_AT_EXIT(object), 0, engine_exit(hit, ROLE_##role == ROLE_TRY_FREE && (int)RET))

#define PROGRAMS_CREATE		AT_EXIT
#define PROGRAMS_PUBLISH	AT_ENTRY
#define PROGRAMS_CHECK		AT_ENTRY
#define PROGRAMS_CALL		AT_BOTH
#define PROGRAMS_HANDOFF	AT_BOTH
#define PROGRAMS_LOCKED		AT_BOTH
#define PROGRAMS_UNLOCK		AT_BOTH
#define PROGRAMS_HANDLER	AT_ENTRY
#define PROGRAMS_DESTROY	AT_ENTRY
#define PROGRAMS_FREE		AT_BOTH
#define PROGRAMS_TRY_FREE	AT_BOTH
#define PROGRAMS_RELEASE	AT_ENTRY
#define PROGRAMS_TEARDOWN	AT_BOTH
#define PROGRAMS_DRAIN		AT_BOTH

/*
 * Only this module's rows become programs. The build defines PROBES_IN_<module> as a comma for this
 * module alone. That comma makes ROW the second argument of SECOND(), where NO_ROW is for the others.
 */
#define ROW(function, kind, role, object, facts) PROGRAMS_##role(function, kind, role, object, facts)
#define NO_ROW(...)
#define SECOND(first, second, ...) second
#define CHOOSE(...) SECOND(__VA_ARGS__)
#define AS_PROGRAMS(module, ...) CHOOSE(PROBES_IN_##module ROW, NO_ROW, )(__VA_ARGS__)
/* clang-format on */

ALL_PROBES(AS_PROGRAMS)
