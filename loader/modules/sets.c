// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "modules/patched.h"
#include "modules/sets.h"
#include "util/diag.h"
#include "util/files.h"

const char *const module_names[NR_MODULES] = { HOOK_MODULE, "ib_core",	"rdma_cm",
					       "rdma_ucm",  "rdma_rxe", "smc" };

const char *const carried_names[NR_CARRIED] = { "ib_cm", "iw_cm", "ib_uverbs" };

static const char *const homes[NR_MODULES] = {
	NULL,
	"drivers/infiniband/core",
	"drivers/infiniband/core",
	"drivers/infiniband/core",
	"drivers/infiniband/sw/rxe",
	"net/smc",
};

bool is_swapped(const char *module)
{
	for (int i = 0; i < NR_MODULES; i++)
		if (!strcmp(module, module_names[i]))
			return true;
	return false;
}

bool is_carried(const char *module)
{
	for (int i = 0; i < NR_CARRIED; i++)
		if (!strcmp(module, carried_names[i]))
			return true;
	return false;
}

/* Takes over the directory's name. */
static bool open_file(struct module_set *set, int index, char *directory)
{
	static const char *const endings[] = { "", ".xz", ".zst", ".gz" };

	if (!set->kmod) {
		set->kmod = must(kmod_new(NULL, NULL));
		kmod_set_log_priority(set->kmod, 0);
	}
	for (size_t i = 0; i < ARRAY_SIZE(endings) && !set->files[index]; i++) {
		char *path = xasprintf("%s/%s.ko%s", directory, module_names[index], endings[i]);

		if (!access(path, R_OK))
			kmod_module_new_from_path(set->kmod, path, &set->files[index]);
		free(path);
	}
	free(directory);
	return set->files[index];
}

/* Not by name: once DKMS has installed the patched modules, the names lead to those. */
int find_stock(struct module_set *set)
{
	struct utsname system;

	uname(&system);
	for (int i = 1; i < NR_MODULES; i++)
		if (!open_file(set, i,
			       xasprintf("/lib/modules/%s/kernel/%s", system.release, homes[i])) &&
		    !open_file(set, i,
			       xasprintf("/var/lib/dkms/rdmalife/original_module/%s/%s",
					 system.release, system.machine)) &&
		    i != CORE)
			return fail(
				STATUS_USAGE,
				"there is no stock %s under /lib/modules/%s to go back to; it must be a module, from the running kernel's package",
				module_names[i], system.release);
	return 0;
}

static char *default_directory(void)
{
	char *own = program_directory(), *directory;
	struct utsname system;

	uname(&system);
	directory = xasprintf("%s/kmod/%s", own, system.release);
	free(own);
	if (!access(directory, F_OK))
		return directory;
	free(directory);
	return xasprintf("/lib/modules/%s/updates/dkms", system.release);
}

int find_patched(struct module_set *set, const char *directory)
{
	char *chosen = directory ? must(strdup(directory)) : default_directory();
	int status = 0;

	for (int i = 0; i < NR_MODULES && !status; i++)
		/* A set that an earlier release built has no ib_core. */
		if (!open_file(set, i, must(strdup(chosen))) && i != CORE)
			status = fail(
				STATUS_USAGE,
				"there is no %s.ko in %s; run 'make kmod' or install rdmalife-dkms, or name the directory with --dir",
				module_names[i], chosen);
	free(chosen);
	return status;
}

void set_close(struct module_set *set)
{
	for (int i = 0; i < NR_MODULES; i++)
		kmod_module_unref(set->files[i]);
	kmod_unref(set->kmod);
}

char *module_field(const struct kmod_module *file, const char *key)
{
	struct kmod_list *fields = NULL, *field;
	const char *value = "";
	char *copy;

	kmod_module_get_info(file, &fields);
	kmod_list_foreach(field, fields)
		if (!strcmp(kmod_module_info_get_key(field), key))
			value = kmod_module_info_get_value(field);
	copy = must(strdup(value));
	kmod_module_info_free_list(fields);
	return copy;
}

int set_insert_by_name(const struct module_set *set, const char *name)
{
	struct kmod_module *module;
	int err = kmod_module_new_from_name(set->kmod, name, &module);

	if (err)
		return err;
	err = kmod_module_probe_insert_module(module, 0, NULL, NULL, NULL, NULL);
	kmod_module_unref(module);
	return err;
}

int set_insert(const struct module_set *set, int index)
{
	char *needs = module_field(set->files[index], "depends"), *rest = needs, *name;
	char *options = xasprintf("%s %s", kmod_module_get_options(set->files[index]) ?: "",
				  index == CORE && set->core_options ? set->core_options : "");
	int err = 0;

	while (!err && (name = strsep(&rest, ",")))
		if (*name && !is_swapped(name))
			err = set_insert_by_name(set, name);
	err = err ?: kmod_module_insert_module(set->files[index], 0, options);
	free(options);
	free(needs);
	return err;
}

int set_remove(const struct module_set *set, const char *name)
{
	struct kmod_module *module;
	int err = kmod_module_new_from_name(set->kmod, name, &module);

	if (err)
		return err;
	err = kmod_module_remove_module(module, KMOD_REMOVE_NOWAIT);
	kmod_module_unref(module);
	return err;
}
