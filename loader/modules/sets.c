// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <limits.h>

#include "checked.h"
#include "model/catalogue.h"
#include "modules/patched.h"
#include "modules/sets.h"
#include "util/diag.h"
#include "util/files.h"
#include "util/text.h"

#define ENDINGS ".ko{,.xz,.zst,.gz}"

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

bool is_patched_file(const struct kmod_module *file)
{
	char *version = module_field(file, "version");
	bool patched = starts_with(version, PATCHED_PREFIX);

	free(version);
	return patched;
}

struct kmod_module *set_file(const struct module_set *set, const char *module)
{
	for_each(member, set->members)
		if (text_is(member->name, module))
			return member->file;
	return NULL;
}

bool kernel_has_own(const struct module_set *stock, const char *module)
{
	struct kmod_module *named = NULL;
	bool built_in = !set_file(stock, module) &&
			!kmod_module_new_from_name(stock->kmod, module, &named) &&
			kmod_module_get_initstate(named) == KMOD_MODULE_BUILTIN;

	kmod_module_unref(named);
	for_each(file, stock->listed)
		if (same_module(*file, module))
			return true;
	return built_in;
}

struct texts set_names(struct pool *pool, const struct module_set *set)
{
	struct texts names = {};

	for_each(member, set->members)
		*list_add(pool, &names) = member->name;
	return names;
}

static void set_open(struct module_set *set)
{
	set->pool = pool_new();
	set->kmod = must(kmod_new(NULL, NULL));
	kmod_set_log_priority(set->kmod, 0);
}

/* The directory of DKMS also has the modules of other packages. */
static void add_members(struct module_set *set, const char *pattern)
{
	struct texts paths = matches_of(set->pool, pool_printf(set->pool, "%s" ENDINGS, pattern));

	for_each(path, paths) {
		struct kmod_module *file;
		char *on_demand;

		if (kmod_module_new_from_path(set->kmod, *path, &file))
			continue;
		if (set_file(set, kmod_module_get_name(file)) ||
		    (set->directory && !is_patched_file(file))) {
			kmod_module_unref(file);
			continue;
		}
		on_demand = module_field(file, "rdmalife_on_demand");
		*list_add(set->pool, &set->members) =
			(struct set_member){ kmod_module_get_name(file), file, *on_demand };
		free(on_demand);
	}
}

static bool is_wanted(struct texts others, const char *file)
{
	for (const struct known_module *module = known_modules; module->name; module++)
		if (text_is(module->file, file))
			return true;
	for_each(name, others)
		if (same_module(*name, file))
			return true;
	return false;
}

/*
 * Not by name: once DKMS has installed the patched modules, the names lead to those. It may also
 * have moved the kernel's own away.
 */
int find_stock(struct module_set *set, struct texts others)
{
	struct utsname system;
	char line[PATH_MAX];
	FILE *order;

	set_open(set);
	uname(&system);
	order = fopen(pool_printf(set->pool, "/lib/modules/%s/modules.order", system.release),
		      "re");
	if (!order)
		return fail(
			STATUS_USAGE,
			"there are no stock modules under /lib/modules/%s to go back to; a container needs -v /lib/modules:/lib/modules:ro",
			system.release);
	while (fgets(line, sizeof(line), order)) {
		line[strcspn(line, ".\n")] = '\0';
		if (!is_wanted(others, basename(line)))
			continue;
		*list_add(set->pool, &set->listed) = pool_text(set->pool, basename(line));
		add_members(set,
			    pool_printf(set->pool, "/lib/modules/%s/%s", system.release, line));
		add_members(set, pool_printf(set->pool,
					     "/var/lib/dkms/rdmalife/original_module/%s/%s/%s",
					     system.release, system.machine, basename(line)));
	}
	fclose(order);
	return 0;
}

/* A pattern's own signs may be in the directory's name. */
static const char *quoted(struct pool *pool, const char *path)
{
	const char *text = "";

	for (; *path; path++)
		text = pool_printf(pool, "%s%s%c", text, strchr("*?[]{}\\", *path) ? "\\" : "",
				   *path);
	return text;
}

int find_patched(struct module_set *set, const char *directory, bool checked)
{
	const char *chosen;
	char *real;

	set_open(set);
	chosen = directory ?: built_directory(set->pool, NULL, checked);
	real = realpath(chosen, NULL);
	set->directory = pool_text(set->pool, real ?: chosen);
	free(real);
	add_members(set, pool_printf(set->pool, "%s/*", quoted(set->pool, set->directory)));
	set->is_checked = set_file(set, CHECK_MODULE);
	if (checked && !set->is_checked)
		return fail(
			STATUS_USAGE,
			"there are no checked modules in %s; run 'make kmod CHECKED=1', or name the directory with --dir",
			chosen);
	if (!set->members.count)
		return fail(
			STATUS_USAGE,
			"there are none of rdmalife's modules in %s; run 'make kmod' or install rdmalife-dkms, or name the directory with --dir",
			chosen);
	return 0;
}

void set_close(struct module_set *set)
{
	for_each(member, set->members)
		kmod_module_unref(member->file);
	kmod_unref(set->kmod);
	if (set->pool)
		pool_free(set->pool);
}

/* With a context of its own, as the set's may have read rules for modprobe that are gone by now. */
static int probe(const char *name, const char *options)
{
	struct kmod_ctx *kmod = must(kmod_new(NULL, NULL));
	struct kmod_module *module = NULL;
	int err;

	kmod_set_log_priority(kmod, 0);
	err = kmod_module_new_from_name(kmod, name, &module) ?:
		      kmod_module_probe_insert_module(module, 0, options, NULL, NULL, NULL);
	kmod_module_unref(module);
	kmod_unref(kmod);
	return err;
}

int set_insert(const struct module_set *set, const char *module)
{
	struct kmod_module *file = set_file(set, module);
	const char *more = text_is(module, CORE_MODULE) ? set->core_options : NULL;
	char *needs, *rest, *name;
	int err = 0;

	if (module_loaded(module))
		return 0;
	if (!file)
		return probe(module, more);
	rest = needs = module_field(file, "depends");
	while (!err && (name = strsep(&rest, ",")) && *name) {
		for (char *dash = name; (dash = strchr(dash, '-'));)
			*dash = '_';
		err = set_insert(set, name);
	}
	free(needs);
	return err   ?:
		       kmod_module_insert_module(file, 0,
						 pool_printf(set->pool, "%s %s",
							     kmod_module_get_options(file) ?: "",
							     more ?: ""));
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
