// SPDX-License-Identifier: GPL-2.0
#include "kmem/pages.h"
#include "kmem/private.h"
#include "util/diag.h"

#define PAGE "vmlinux:page"

static __u64 word_at(struct kmem *kmem, __u64 address)
{
	__u64 word;

	return try_word(kmem_word(kmem, word_of(address)), &word) ? word : 0;
}

static __u64 head_at(struct kmem *kmem, const struct page_layout *layout, __u64 address)
{
	__u64 page = page_at(layout, address);

	return head_page(page, word_at(kmem, page + layout->head_at));
}

/* The cache of caches is an object of itself, which no wrong layout would show by chance. */
static bool finds_known_slab(struct kmem *kmem, const struct page_layout *layout, __u64 caches)
{
	return caches >= layout->start && caches < layout->end &&
	       word_is(field(kmem, head_at(kmem, layout, caches), "vmlinux:slab.slab_cache"),
		       caches);
}

#ifdef __aarch64__
/* Each section's entry has the address of the whole array, with flags in its lowest bits. */
static __u64 find_page_array(struct kmem *kmem, const struct page_layout *layout)
{
	__u64 section = kmem_variable(kmem, "min_low_pfn", 0) >>
			((layout->shift == 16 ? 29 : 27) - layout->shift);
	size_t size = field_size(kmem, "vmlinux:mem_section") ?: 1, per_root = PAGE_BYTES / size;
	__u64 root = word_at(kmem, kmem_variable(kmem, "mem_section", 0) +
					   section / per_root * sizeof(__u64));

	return need_field(kmem, root + section % per_root * size,
			  "vmlinux:mem_section.section_mem_map") &
	       -64ULL;
}

/* The direct map is the lower half of the kernel's addresses, whose width no variable has. */
static bool find_areas(struct kmem *kmem, struct page_layout *layout, __u64 caches)
{
	__u64 first_byte = kmem_variable(kmem, "memstart_addr", 0);

	layout->page_array = find_page_array(kmem, layout);
	for (int bits = 52; bits >= 36; bits--) {
		layout->start = -(1ULL << bits);
		layout->end = -(1ULL << (bits > 48 ? 47 : bits - 1));
		layout->direct_map = layout->start - first_byte;
		if (finds_known_slab(kmem, layout, caches))
			return true;
	}
	return false;
}
#else
/* A kernel that does not randomise its layout has no such variables. */
static bool find_areas(struct kmem *kmem, struct page_layout *layout, __u64 caches)
{
	layout->start = kmem_variable(kmem, "page_offset_base", 0xffff888000000000ULL);
	layout->end = kmem_variable(kmem, "vmalloc_base", 0xffffc90000000000ULL);
	layout->direct_map = layout->start;
	layout->page_array = kmem_variable(kmem, "vmemmap_base", 0xffffea0000000000ULL);
	return finds_known_slab(kmem, layout, caches);
}
#endif

/*
 * Since commit 46df8e73a4a3 ("mm: free up PG_slab"), a slab's page has a type and no flag. Types
 * have been written in several ways, so the known slab tells which is a slab's.
 */
static bool find_slab_mark(struct kmem *kmem, struct page_layout *layout, __u64 known)
{
	__s64 flag = layout_enumerator(kmem->layout, "pageflags", "PG_slab");

	if (flag >= 0) {
		layout->slab_bits = layout->slab_mask = 1ULL << flag;
		return word_at(kmem, known) & layout->slab_mask;
	}
	layout->slab_at = field_offset(kmem, PAGE ".page_type");
	layout->slab_mask = 0xffffffff;
	layout->slab_bits = word_at(kmem, known + layout->slab_at) & layout->slab_mask;
	/* Any other value is a count of mappings, or says that there is no type. */
	return (__s32)layout->slab_bits < -1;
}

const struct page_layout *page_layout(struct kmem *kmem)
{
	struct page_layout layout = { .shift = __builtin_ctzll(PAGE_BYTES) };
	__u64 caches;

	if (kmem->pages.end)
		return &kmem->pages;
	caches = need(kmem, kmem_word(kmem, kmem_symbol(kmem, "vmlinux", "kmem_cache")));
	layout.struct_size = field_size(kmem, PAGE) ?: 1;
	layout.head_at = field_offset(kmem, field_exists(kmem, PAGE ".compound_info") ?
						    PAGE ".compound_info" :
						    PAGE ".compound_head");
	if (!find_areas(kmem, &layout, caches) ||
	    !find_slab_mark(kmem, &layout, head_at(kmem, &layout, caches))) {
		kmem_gap(kmem, "the slabs, as this kernel describes its pages in an unknown way");
		return NULL;
	}
	kmem->pages = layout;
	return &kmem->pages;
}

__u64 slab_of(struct kmem *kmem, __u64 address)
{
	const struct page_layout *layout = page_layout(kmem);
	__u64 head;

	if (!layout || address < layout->start || address >= layout->end)
		return 0;
	head = head_at(kmem, layout, address);
	return (word_at(kmem, head + layout->slab_at) & layout->slab_mask) == layout->slab_bits ?
		       head :
		       0;
}
