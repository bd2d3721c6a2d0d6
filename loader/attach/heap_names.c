// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <bpf/bpf.h>

#include "attach/heap_names.h"
#include "checked.h"
#include "heap.h"
#include "util/diag.h"
#include "util/files.h"
#include "util/hash.h"
#include "util/modules.h"

/*
 * The functions in which the kernel calls an allocator to make something that their caller must
 * later free. kstrdup(), kmemdup() and krealloc() need no entry: they pass their caller's address
 * on. Where a compiler may inline one into another, both are here. So are the names of other
 * kernels, as a name that this one lacks does no harm. kstrdup_const() is left out, since the
 * kernel uses it for names that it owns itself, such as a cache's.
 */
/* clang-format off */
static const char *const helpers[] = {
	"kvmalloc_node", "__kvmalloc_node_noprof", "kasprintf", "kvasprintf",
	"match_strdup", "kmemdup_array", "strndup_user", "argv_split",
	"__alloc_percpu", "__alloc_percpu_gfp", "percpu_ref_init", "__percpu_counter_init",
	"__percpu_counter_init_many", "init_srcu_struct_fields",
	"bitmap_alloc", "bitmap_zalloc", "bitmap_alloc_node", "bitmap_zalloc_node",
	"alloc_cpumask_var_node", "sbitmap_init_node", "sbitmap_queue_init_node", "__kfifo_alloc",
	"bucket_table_alloc", "gen_pool_create", "gen_pool_add_owner",
	"mempool_create_node", "mempool_create_node_noprof", "dma_pool_create",
	"sg_kmalloc", "__sg_alloc_table", "sg_alloc_append_table_from_pages", "sgl_alloc_order",
	"sk_alloc", "sk_prot_alloc", "alloc_netdev_mqs",
	"alloc_workqueue", "alloc_workqueue_noprof", "__alloc_workqueue", "__kthread_create_worker",
	"kobject_create_and_add", "cdev_alloc",
	"crypto_create_tfm_node", "crypto_alloc_tfmmem", "__crypto_alloc_tfm",
	/* This is a module, through which the checked modules allocate. */
	CHECK_MODULE,
};
/* clang-format on */

static enum code_class class_in(int fd, const char *name)
{
	__u64 key = hash_bytes(HASH_START, name, strlen(name));
	__u32 class = CODE_OTHER;

	bpf_map_lookup_elem(fd, &key, &class);
	return class;
}

static int add(int fd, const char *name, __u32 class)
{
	__u64 key = hash_bytes(HASH_START, name, strlen(name));

	return bpf_map_update_elem(fd, &key, &class, BPF_ANY);
}

/*
 * A module that serves one RDMA module alone does only RDMA work, unless it also drives hardware.
 * Else, as with sunrpc or mlx5_core, only the calls from the RDMA stack count.
 */
static enum code_class class_beneath(struct pool *pool, const char *module)
{
	return module_holders(module, "*") == 1 &&
			       !matches_of(pool,
					   pool_printf(pool, "/sys/module/%s/drivers", module))
					.count ?
		       CODE_FOLLOWED :
		       CODE_BENEATH;
}

/* A name keeps the higher class, as the module that earned it may have been unloaded. */
static int add_module(int fd, const char *name, enum code_class class)
{
	return class_in(fd, name) < class ? add(fd, name, class) : 0;
}

int heap_names_fill(int map_fd, struct texts modules)
{
	struct pool *pool = pool_new();
	struct texts loaded = loaded_modules(pool);
	int err = add(map_fd, "delayed_work_timer_fn", CODE_WORK_TIMER);

	for_each(module, loaded) {
		struct texts used;

		if (!module_is_rdma(*module))
			continue;
		used = modules_used_by(pool, *module);
		err = err ?: add(map_fd, *module, CODE_FOLLOWED);
		for_each(beneath, used)
			err = err ?: add_module(map_fd, *beneath, class_beneath(pool, *beneath));
	}
	for_each(module, modules)
		err = err ?: add(map_fd, *module, CODE_FOLLOWED);
	for (size_t i = 0; i < ARRAY_SIZE(helpers); i++)
		err = err ?: add(map_fd, helpers[i], CODE_HELPER);
	pool_free(pool);
	return err;
}

bool heap_names_follow(int map_fd, const char *module)
{
	return class_in(map_fd, module) >= CODE_FOLLOWED;
}
