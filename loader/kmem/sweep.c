// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "kmem/private.h"
#include "kmem/sweep.h"
#include "util/diag.h"

#define PAGE "vmlinux:page"
/* Memory comes and goes in sections of at least this many pages, and so do their struct page. */
#define SECTION_PAGES ((128ULL << 20) / PAGE_BYTES)
/* The largest block has 4 MiB with pages of 4 KiB, and more pages with larger ones. */
#define MAX_ORDER (PAGE_BYTES == 4096 ? 10U : 13U)
/* What page_type, which is also the count of mappings less one, is for a plain page. */
#define NO_TYPE 0xffffffffU
#define NO_VALUE (-1)

struct sweep {
	struct kmem *kmem;
	stretch_fn take;
	void *context;
	const struct page_layout *pages;
	size_t mapping_at, private_at, type_at, count_at;
	/* Enumerators of the kernel's, which are NO_VALUE where it has none. */
	__s64 head_flag, poison_flag, reserved_flag, buddy_type, large_type;
	/* The last page that was no tail: its number, and how many pages from there are wanted. */
	__u64 first, wanted;
	bool is_slab, is_compound;
	__u64 free_until;
};

/* The fields of a struct page that tell its use. */
struct page {
	__u64 flags, head, mapping, private;
	__u32 type, count;
	bool is_slab;
};

static __u64 page_numbered(const struct sweep *sweep, __u64 number)
{
	return sweep->pages->page_array + number * sweep->pages->struct_size;
}

/* A page that cannot be read is out of the direct map, and so not the kernel's own. */
static void take_range(struct sweep *sweep, struct stretch stretch, __u64 end)
{
	__u64 words[PAGE_BYTES / sizeof(__u64)];

	stretch.words = words;
	while (stretch.address < end) {
		__u64 next = (stretch.address | (PAGE_BYTES - 1)) + 1;
		size_t size = (next < end ? next : end) - stretch.address;

		stretch.count = size / sizeof(__u64);
		if (kmem_read(sweep->kmem, word_of(stretch.address), words, size) == READ_OK)
			sweep->take(sweep->context, &stretch);
		stretch.address = next;
	}
}

static void take_variables(struct sweep *sweep, __u64 start, __u64 end)
{
	take_range(sweep, (struct stretch){ MEMORY_VARIABLES, .address = start & ~7ULL }, end);
}

static __u64 address_of(struct kmem *kmem, const char *name)
{
	return need(kmem, kmem_symbol(kmem, "vmlinux", name));
}

static __u32 number_in(struct kmem *kmem, const char *name)
{
	return need(kmem, kmem_word(kmem, kmem_symbol(kmem, "vmlinux", name)));
}

/* These are in pages that were reserved at boot. */
static void sweep_variables(struct sweep *sweep)
{
	struct kmem *kmem = sweep->kmem;
	__u64 base = kmem_variable(kmem, "pcpu_base_addr", 0);
	__u64 offsets = kmem_variable(kmem, "pcpu_unit_offsets", 0);
	__u32 size = number_in(kmem, "pcpu_unit_size"), cpus = number_in(kmem, "nr_cpu_ids");

	take_variables(sweep, address_of(kmem, "__start_ro_after_init"),
		       address_of(kmem, "__end_ro_after_init"));
	take_variables(sweep, address_of(kmem, "_sdata"), address_of(kmem, "_edata"));
	take_variables(sweep, address_of(kmem, "__bss_start"), address_of(kmem, "__bss_stop"));
	for (__u64 cpu = 0; cpu < cpus; cpu++) {
		__u64 offset = need(kmem, kmem_word(kmem, word_of(offsets + cpu * sizeof(__u64))));

		take_variables(sweep, base + offset, base + offset + size);
	}
}

static bool has_flag(const struct page *page, __s64 flag)
{
	return flag != NO_VALUE && page->flags >> flag & 1;
}

static bool has_type(const struct page *page, __s64 type)
{
	return type != NO_VALUE && page->type >> 24 == type;
}

/* Before 6.12, each type is a bit that is cleared, and that of a free block has no enumerator. */
static bool is_free_block(const struct sweep *sweep, const struct page *page)
{
	if (sweep->buddy_type != NO_VALUE)
		return has_type(page, sweep->buddy_type);
	return !page->count && page->type != NO_TYPE && page->private <= MAX_ORDER &&
	       (page->type == 0xffffff7fU || page->type == 0xbfffffffU);
}

/*
 * Only the first page of a block says what it is for. The others point to it if the block is a
 * compound one. Else they have no user, as free pages have, and only the block's alignment bounds
 * it.
 */
static bool is_wanted(struct sweep *sweep, __u64 number, const struct page *page)
{
	if (number < sweep->free_until || has_flag(page, sweep->poison_flag))
		return false;
	if (page->head & 1)
		return sweep->wanted && sweep->is_compound &&
		       head_page(page_numbered(sweep, number), page->head) ==
			       page_numbered(sweep, sweep->first);
	if (!page->count && page->type == NO_TYPE && !page->is_slab)
		return !sweep->is_compound && !sweep->is_slab &&
		       number - sweep->first < sweep->wanted;

	sweep->first = number;
	sweep->is_compound = has_flag(page, sweep->head_flag);
	sweep->is_slab = page->is_slab;
	sweep->wanted = 0;
	if (is_free_block(sweep, page))
		sweep->free_until = number + (1ULL << page->private % (MAX_ORDER + 1));
	else if (sweep->is_slab || has_type(page, sweep->large_type) ||
		 (page->type == NO_TYPE && !page->mapping && !has_flag(page, sweep->reserved_flag)))
		sweep->wanted = 1ULL << __builtin_ctzll(number | 1ULL << MAX_ORDER);
	return sweep->wanted;
}

static void sweep_page(struct sweep *sweep, __u64 number, const char *bytes)
{
	const struct page_layout *pages = sweep->pages;
	__u64 address = pages->direct_map + (number << pages->shift), mark;
	struct page page;

	memcpy(&mark, bytes + pages->slab_at, sizeof(mark));
	page.is_slab = (mark & pages->slab_mask) == pages->slab_bits;
	memcpy(&page.flags, bytes, sizeof(page.flags));
	memcpy(&page.head, bytes + pages->head_at, sizeof(page.head));
	memcpy(&page.mapping, bytes + sweep->mapping_at, sizeof(page.mapping));
	memcpy(&page.private, bytes + sweep->private_at, sizeof(page.private));
	memcpy(&page.type, bytes + sweep->type_at, sizeof(page.type));
	memcpy(&page.count, bytes + sweep->count_at, sizeof(page.count));

	if (is_wanted(sweep, number, &page))
		take_range(sweep,
			   (struct stretch){ sweep->is_slab ? MEMORY_SLAB : MEMORY_PAGES, address,
					     .slab = page_numbered(sweep, sweep->first),
					     .slab_start = pages->direct_map +
							   sweep->first * PAGE_BYTES },
			   address + PAGE_BYTES);
	/* The owner of any page may keep a pointer here. */
	if (page.count && page.private && !sweep->is_slab)
		sweep->take(sweep->context,
			    &(struct stretch){ MEMORY_PAGE_ARRAY,
					       page_numbered(sweep, number) + sweep->private_at,
					       .words = &page.private, .count = 1 });
}

/* On arm64, the pages before the first of the machine's memory have no struct page. */
static void sweep_pages(struct sweep *sweep)
{
	__u64 first = kmem_variable(sweep->kmem, "min_low_pfn", 0) & -SECTION_PAGES;
	__u64 end = kmem_variable(sweep->kmem, "max_pfn", 0), count = SECTION_PAGES;
	size_t each = sweep->pages->struct_size;
	char *pages = must(malloc(count * each));

	for (; first < end; first += count) {
		if (kmem_read(sweep->kmem, word_of(page_numbered(sweep, first)), pages,
			      count * each) != READ_OK)
			continue;
		for (__u64 i = 0; i < count && first + i < end; i++)
			sweep_page(sweep, first + i, pages + i * each);
	}
	free(pages);
}

bool sweep_memory(struct kmem *kmem, stretch_fn take, void *context)
{
	unsigned int unknown = kmem_unknown_names(kmem);
	struct layout *layout = kmem->layout;
	struct sweep sweep = {
		kmem,
		take,
		context,
		page_layout(kmem),
		.mapping_at = field_offset(kmem, PAGE ".mapping"),
		.private_at = field_offset(kmem, PAGE ".private"),
		.type_at = field_offset(kmem, PAGE ".page_type"),
		.count_at = field_offset(kmem, PAGE "._refcount"),
		.head_flag = layout_enumerator(layout, "pageflags", "PG_head"),
		.poison_flag = layout_enumerator(layout, "pageflags", "PG_hwpoison"),
		.reserved_flag = layout_enumerator(layout, "pageflags", "PG_reserved"),
		.buddy_type = layout_enumerator(layout, "pagetype", "PGTY_buddy"),
		.large_type = layout_enumerator(layout, "pagetype", "PGTY_large_kmalloc"),
	};

	if (!sweep.pages)
		return false;
	if (sweep.reserved_flag == NO_VALUE) {
		kmem_gap(kmem, "the reserved pages, as this kernel marks them in an unknown way");
		return false;
	}
	address_of(kmem, "max_pfn");
	if (kmem_unknown_names(kmem) == unknown)
		sweep_variables(&sweep);
	if (kmem_unknown_names(kmem) != unknown)
		return false;
	sweep_pages(&sweep);
	return true;
}
