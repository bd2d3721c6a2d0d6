/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which memory is in quarantine. Only the pages that have some are described, so the tables follow
 * the quarantine and not the machine. A filter spares most accesses the search for their page.
 * Readers take no lock, and must confirm a hit with poison_find().
 */
#ifndef RDMALIFE_POISON_H
#define RDMALIFE_POISON_H

#include <linux/compiler.h>
#include <linux/types.h>

struct freed_object;

/* Most objects have their lines to themselves. The filter covers 512 MiB, and then wraps. */
#define FILTER_LINE_BITS 7
#define FILTER_BITS 22
#define NR_FILTER_LINES (1 << FILTER_BITS)

/*
 * How many objects in quarantine reach into each line. A line has room for 16, so a count could
 * only wrap if 16 such lines were to share it.
 */
extern u8 poison_filter[NR_FILTER_LINES];

int poison_init(unsigned int pages);
void poison_exit(void);
/* It needs interrupts off, and returns false if there is no room. The entry must not move. */
bool poison(struct freed_object *entry);
void unpoison(struct freed_object *entry);
/* Returns true, and a copy, if the address is in an object that is in quarantine. */
bool poison_find(unsigned long address, struct freed_object *copy);
/* Makes may_be_poisoned() true of every address, for good. Call it only once. */
void poison_suspect_all(void);
/* Whole objects are freed, so the first byte of an access tells. */
bool is_poisoned(unsigned long address);

/* Two shifts take an instruction less than the shift and the mask that GCC would make of them. */
static __always_inline u8 *filter_count(unsigned long address)
{
	u32 top = address << (32 - FILTER_BITS - FILTER_LINE_BITS);

	OPTIMIZER_HIDE_VAR(top);
	return &poison_filter[top >> (32 - FILTER_BITS)];
}

static __always_inline bool may_be_poisoned(unsigned long address)
{
	return unlikely(*filter_count(address));
}

#endif
