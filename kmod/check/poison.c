// SPDX-License-Identifier: GPL-2.0
#include <linux/bitmap.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "freed_object.h"
#include "poison.h"

/* No allocator hands out a part of these. */
#define GRANULE 8
#define NR_PAGE_HEADS (1 << 16)
#define NR_STRIPES 64
#define FILTER_BYTES ((unsigned long)NR_FILTER_LINES << FILTER_LINE_BITS)

struct poisoned_page {
	unsigned long number; /* its address over PAGE_SIZE */
	struct poisoned_page *next; /* with the same head */
	struct hlist_head beginning; /* the objects that begin in it */
	struct freed_object *continued; /* the one that reaches into it from the page before */
	DECLARE_BITMAP(granules, PAGE_SIZE / GRANULE);
};

u8 poison_filter[NR_FILTER_LINES];

static struct poisoned_page *page_heads[NR_PAGE_HEADS];

/*
 * The pages of memory are dealt out to the stripes, so that CPUs rarely want one lock. A stripe's
 * descriptions that are not in use are a stack of pointers, so that no reader can wander into them.
 */
static struct stripe {
	raw_spinlock_t lock;
	struct poisoned_page **vacant;
	unsigned int nr_vacant;
} ____cacheline_aligned_in_smp stripes[NR_STRIPES];

static struct poisoned_page *all, **all_vacant;

int poison_init(unsigned int pages)
{
	unsigned int each = DIV_ROUND_UP(pages, NR_STRIPES), i;

	pages = each * NR_STRIPES;
	all = kvcalloc(pages, sizeof(*all), GFP_KERNEL);
	all_vacant = kvcalloc(pages, sizeof(void *), GFP_KERNEL);
	if (!all || !all_vacant)
		return -ENOMEM;
	for (i = 0; i < pages; i++)
		all_vacant[i] = &all[i];
	for (i = 0; i < NR_STRIPES; i++) {
		raw_spin_lock_init(&stripes[i].lock);
		stripes[i].vacant = &all_vacant[(size_t)i * each];
		stripes[i].nr_vacant = each;
	}
	return 0;
}

void poison_exit(void)
{
	kvfree(all);
	kvfree(all_vacant);
}

/* Pages that share a head, or counts in the filter, must share a lock. So only low bits decide. */
static struct stripe *stripe_of(unsigned long address)
{
	unsigned long number = address / PAGE_SIZE;

	BUILD_BUG_ON(NR_STRIPES * NR_STRIPES > NR_PAGE_HEADS ||
		     PAGE_SIZE * NR_STRIPES * NR_STRIPES > FILTER_BYTES);
	return &stripes[(number ^ number / NR_STRIPES) % NR_STRIPES];
}

/* Returns the link that leads to the page, or else the one that ends its list. */
static struct poisoned_page **link_to(unsigned long address)
{
	struct poisoned_page **link = &page_heads[address / PAGE_SIZE % NR_PAGE_HEADS];

	while (*link && (*link)->number != address / PAGE_SIZE)
		link = &(*link)->next;
	return link;
}

/* How many of the granules from here to the end are in this page. */
static unsigned int granules_in_page(unsigned long address, unsigned long end)
{
	return DIV_ROUND_UP(min(end - address, PAGE_SIZE - offset_in_page(address)), GRANULE);
}

/* For the lines from here to the end that are in this page. */
static __always_inline void count_in_filter(unsigned long address, unsigned long end, int change)
{
	u8 *count = filter_count(address), *last = filter_count(min(end - 1, address | ~PAGE_MASK));

	while (count <= last)
		*count++ += change;
}

static unsigned long end_of(const struct freed_object *entry)
{
	return (unsigned long)entry->object + entry->size;
}

/* These two are for the part of the object from the address to the end of its page. */
static bool poison_part(struct freed_object *entry, unsigned long address)
{
	struct stripe *stripe = stripe_of(address);
	struct poisoned_page **link, *page;

	raw_spin_lock(&stripe->lock);
	link = link_to(address);
	page = *link;
	if (!page && stripe->nr_vacant) {
		page = stripe->vacant[--stripe->nr_vacant];
		page->number = address / PAGE_SIZE;
		WRITE_ONCE(page->next, NULL);
		smp_store_release(link, page);
	}
	if (page) {
		if (address == (unsigned long)entry->object)
			hlist_add_head(&entry->in_page, &page->beginning);
		else
			page->continued = entry;
		count_in_filter(address, end_of(entry), 1);
		bitmap_set(page->granules, offset_in_page(address) / GRANULE,
			   granules_in_page(address, end_of(entry)));
	}
	raw_spin_unlock(&stripe->lock);
	return page;
}

static void unpoison_part(struct freed_object *entry, unsigned long address)
{
	struct stripe *stripe = stripe_of(address);
	struct poisoned_page **link, *page;
	unsigned long flags;

	raw_spin_lock_irqsave(&stripe->lock, flags);
	link = link_to(address);
	page = *link;
	if (address == (unsigned long)entry->object)
		hlist_del(&entry->in_page);
	if (page) {
		if (page->continued == entry)
			page->continued = NULL;
		count_in_filter(address, end_of(entry), -1);
		bitmap_clear(page->granules, offset_in_page(address) / GRANULE,
			     granules_in_page(address, end_of(entry)));
		if (hlist_empty(&page->beginning) && !page->continued) {
			WRITE_ONCE(*link, page->next);
			stripe->vacant[stripe->nr_vacant++] = page;
		}
	}
	raw_spin_unlock_irqrestore(&stripe->lock, flags);
}

#define for_each_part(address, entry, end)                                  \
	for ((address) = (unsigned long)(entry)->object; (address) < (end); \
	     (address) = ((address)&PAGE_MASK) + PAGE_SIZE)

static void unpoison_up_to(struct freed_object *entry, unsigned long end)
{
	unsigned long address;

	for_each_part(address, entry, end)
		unpoison_part(entry, address);
}

bool poison(struct freed_object *entry)
{
	unsigned long address;

	for_each_part(address, entry, end_of(entry)) {
		if (!poison_part(entry, address)) {
			unpoison_up_to(entry, address);
			return false;
		}
	}
	return true;
}

void unpoison(struct freed_object *entry)
{
	unpoison_up_to(entry, end_of(entry));
}

static bool has_address(const struct freed_object *entry, unsigned long address)
{
	return entry && address - (unsigned long)entry->object < entry->size;
}

/* It looks only at those in the same page. */
static const struct freed_object *poisoned_by(unsigned long address)
{
	const struct poisoned_page *page = *link_to(address);
	const struct freed_object *entry;

	if (!page)
		return NULL;
	hlist_for_each_entry(entry, &page->beginning,
			     in_page) if (has_address(entry, address)) return entry;
	return has_address(page->continued, address) ? page->continued : NULL;
}

bool poison_find(unsigned long address, struct freed_object *copy)
{
	struct stripe *stripe = stripe_of(address);
	const struct freed_object *found;
	unsigned long flags;

	if (in_nmi())
		return false;
	raw_spin_lock_irqsave(&stripe->lock, flags);
	found = poisoned_by(address);
	if (found)
		*copy = *found;
	raw_spin_unlock_irqrestore(&stripe->lock, flags);
	return found;
}

void poison_suspect_all(void)
{
	unsigned long address;

	for (address = 0; address < FILTER_BYTES; address += PAGE_SIZE) {
		raw_spin_lock_irq(&stripe_of(address)->lock);
		count_in_filter(address, address + PAGE_SIZE, 1);
		raw_spin_unlock_irq(&stripe_of(address)->lock);
	}
}

/*
 * A reader may follow a page that is being reused into another list. That is finite too, so it only
 * misses what was just freed.
 */
bool is_poisoned(unsigned long address)
{
	unsigned long number = address / PAGE_SIZE;
	const struct poisoned_page *page = READ_ONCE(page_heads[number % NR_PAGE_HEADS]);

	for (; page; page = READ_ONCE(page->next))
		if (page->number == number)
			return test_bit(address % PAGE_SIZE / GRANULE, page->granules);
	return false;
}
