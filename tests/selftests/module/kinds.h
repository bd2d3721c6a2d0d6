/* SPDX-License-Identifier: GPL-2.0 */
/* How to make, use and destroy an object of one kind. Each kind_NAME.c has one of these. */
#ifndef STRANGER_KINDS_H
#define STRANGER_KINDS_H

#include "stranger.h"

struct subject {
	const char *name;
	/* Returns the object, or an error pointer. */
	void *(*make)(void);
	void (*destroy)(void *object);
	/* A call that writes nothing, so that it does no harm after the free. */
	void (*touch)(void *object);
	/* Makes the next destruction wait until "go-on". */
	int (*obstruct)(void *object);
	/* Needed only if that wait is not in wait_to_go_on(). */
	void (*go_on)(void);
	void *kept;
};

/* From "prepare": the tests' two devices, and a protection domain on the first. */
extern struct ib_device *rxe, *siw;
extern struct ib_pd *shared_pd;

void wait_to_go_on(void);

/* Runs a statement with another function in place of one of rxe's. */
#define WITH_OP(op, replacement, statement)                                \
	do {                                                               \
		typeof(rxe->ops.op) own = xchg(&rxe->ops.op, replacement); \
                                                                           \
		statement;                                                 \
		rxe->ops.op = own;                                         \
	} while (0)

/* Defines obstruct(), after which the next call of this function of a device waits for "go-on". */
#define OBSTRUCT_IN(device, op, type, parameters, arguments)       \
	static typeof((device)->ops.op) drivers_own;               \
	static type wait_first parameters                          \
	{                                                          \
		(device)->ops.op = drivers_own;                    \
		wait_to_go_on();                                   \
		return drivers_own arguments;                      \
	}                                                          \
	static int obstruct(void *object)                          \
	{                                                          \
		drivers_own = xchg(&(device)->ops.op, wait_first); \
		return 0;                                          \
	}

#endif
