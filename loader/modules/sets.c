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

const char *const module_names[NR_MODULES] = { HOOK_MODULE, "rdma_cm", "rdma_ucm", "rdma_rxe",
					       "smc" };

static const char *const homes[NR_MODULES] = {
	NULL,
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

bool module_loaded(const char *module)
{
	char state[16];

	return read_file(state, sizeof(state), "/sys/module/%s/initstate", module) >= 0;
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
					 system.release, system.machine)))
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
		if (!open_file(set, i, must(strdup(chosen))))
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

int set_insert(const struct module_set *set, int index)
{
	char *needs = module_field(set->files[index], "depends"), *rest = needs, *name;
	struct kmod_module *needed;
	int err = 0;

	while (!err && (name = strsep(&rest, ","))) {
		if (!*name || is_swapped(name) ||
		    kmod_module_new_from_name(set->kmod, name, &needed))
			continue;
		err = kmod_module_probe_insert_module(needed, 0, NULL, NULL, NULL, NULL);
		kmod_module_unref(needed);
	}
	free(needs);
	return err   ?:
		       kmod_module_insert_module(set->files[index], 0,
						 kmod_module_get_options(set->files[index]));
}

int set_remove(const struct module_set *set, int index)
{
	struct kmod_module *module;
	int err = kmod_module_new_from_name(set->kmod, module_names[index], &module);

	if (err)
		return err;
	err = kmod_module_remove_module(module, KMOD_REMOVE_NOWAIT);
	kmod_module_unref(module);
	return err;
}
