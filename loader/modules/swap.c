// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model/catalogue.h"
#include "modules/adapters.h"
#include "modules/checks.h"
#include "modules/links.h"
#include "modules/modprobe_rules.h"
#include "modules/obstacles.h"
#include "modules/patched.h"
#include "modules/preflight.h"
#include "modules/settings.h"
#include "modules/swap.h"
#include "util/files.h"
#include "util/text.h"

struct swap {
	struct pool *pool;
	struct module_set stock, patched;
	struct texts chosen; /* the modules that are to change */
	struct texts going; /* those of them that are loaded, and all that stand on those */
	struct link *links;
	size_t nr_links;
	struct module_settings *settings;
	struct texts left; /* the set's modules that stay as they are */
	const char *problem; /* the first */
};

static bool step(struct swap *swap, int err, const char *verb, const char *what)
{
	if (err && !swap->problem)
		swap->problem = pool_printf(swap->pool, "cannot %s %s (%s; dmesg may say more)",
					    verb, what, strerror(abs(err)));
	return !err;
}

static bool unload(struct swap *swap, struct texts modules)
{
	for_each(module, modules)
		if (module_loaded(*module) &&
		    !step(swap, set_remove(&swap->stock, *module), "unload", *module))
			return false;
	return true;
}

static bool insert(struct swap *swap, const struct module_set *set, const char *module)
{
	return step(swap, set_insert(set, module), "load", module);
}

/* A module that only we have does not come back, unless the set has it. */
static bool bring_back(struct swap *swap, const struct module_set *set)
{
	bool whole = true;

	for (size_t i = swap->going.count; i--;) {
		const char *module = swap->going.all[i];

		if (set_file(set, module) || set_file(&swap->stock, module))
			whole &= insert(swap, set, module);
	}
	return whole;
}

/* udev, or a program that needs a module, can load one by name between two steps of the swap. */
static bool ends_with(struct swap *swap, bool patched)
{
	for_each(module, swap->chosen) {
		if (!module_loaded(*module) || module_is_patched(*module) == patched)
			continue;
		swap->problem = swap->problem ?:
						pool_printf(swap->pool,
							    "something else has loaded the %s %s meanwhile",
						    patched ? "stock" : "patched", *module);
		return false;
	}
	return true;
}

/* Brings back the links and the settings. */
static bool carry_over(struct swap *swap)
{
	const char *setting = NULL;
	bool whole = true;
	int err;

	for (size_t i = 0; i < swap->nr_links && module_loaded("rdma_rxe"); i++)
		whole &= step(swap, link_add(&swap->links[i]), "re-create the link",
			      swap->links[i].name);
	err = swap->settings ? settings_restore(swap->settings, &setting) : 0;
	return step(swap, err, "carry over", setting) && whole;
}

static int save_settings(struct swap *swap)
{
	bool any = false;

	for_each(module, swap->going)
		any |= module_named(*module).is_carried;
	swap->settings = any ? settings_save() : NULL;
	if (swap->settings || !any)
		return 0;
	return REFUSE(
		"cannot read the modules' settings in each network namespace (%s); run this on the host, or in a privileged container",
		strerror(errno));
}

static int check_ready(struct pool *pool)
{
	const char *tracer;

	if (geteuid())
		return REFUSE("loading modules needs root");
	tracer = tracer_in_the_way(pool);
	if (tracer)
		return REFUSE("%s", tracer);
	/* A socket in quarantine keeps its module loaded. */
	checks_flush(&(struct checks_seen){});
	return 0;
}

/* Finds what has to go for the chosen modules, and whether it can. */
static int plan(struct swap *swap, const struct module_set *set)
{
	const char *obstacles = obstacles_to(swap->pool, swap->chosen, set);

	if (obstacles)
		return REFUSE("%s", obstacles);
	swap->going = with_dependants(swap->pool, swap->chosen);
	return check_way_back(&swap->stock, swap->chosen)	 ?:
		       check_way_back(&swap->stock, swap->going) ?:
								   save_settings(swap);
}

static void announce(struct swap *swap, const struct module_set *set)
{
	bool returns = set_file(set, "rdma_rxe") || set_file(&swap->stock, "rdma_rxe");

	for (size_t i = 0; i < swap->nr_links; i++)
		note("the link %s on %s will be dropped%s", swap->links[i].name,
		     swap->links[i].netdev,
		     returns ? " and re-created" : ", as this kernel has no rxe of its own");
	for_each(module, swap->going) {
		struct texts devices = devices_driven_by(swap->pool, *module);

		if (is_adapter_driver(swap->pool, *module))
			note("the driver %s will be unloaded and loaded again", *module);
		for_each(device, devices)
			note("its device %s will go away meanwhile", *device);
	}
}

/* From here to the end, an interruption would leave the machine with neither set. */
static void begin(struct swap *swap, const struct module_set *set)
{
	sigset_t signals;
	char shared[4];

	sigfillset(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	modprobe_rules_drop();
	/* 'rdma system set netns' changes this parameter. */
	if (read_file(shared, sizeof(shared), "/sys/module/ib_core/parameters/netns_mode") > 0)
		swap->stock.core_options = swap->patched.core_options =
			*shared == 'N' ? "netns_mode=0" : "netns_mode=1";
	if (texts_have(swap->going, "rdma_rxe"))
		swap->links = links_list(&swap->nr_links);
	announce(swap, set);
}

static struct texts patched_among(struct pool *pool, struct texts modules)
{
	struct texts patched = {};

	for_each(module, modules)
		if (module_is_patched(*module))
			*list_add(pool, &patched) = *module;
	return patched;
}

static bool go_stock(struct swap *swap)
{
	bool whole =
		unload(swap, with_dependants(swap->pool, patched_among(swap->pool, swap->chosen)));

	whole &= bring_back(swap, &swap->stock);
	return carry_over(swap) && whole && ends_with(swap, false);
}

static int end(struct swap *swap, int status)
{
	set_close(&swap->stock);
	set_close(&swap->patched);
	settings_free(swap->settings);
	free(swap->links);
	pool_free(swap->pool);
	return status;
}

static bool insert_patched(struct swap *swap)
{
	/* It comes first, so that nothing loads it by its name and without its options. */
	bool whole =
		!texts_have(swap->going, CORE_MODULE) || insert(swap, &swap->patched, CORE_MODULE);

	for_each(member, swap->patched.members)
		whole = whole && (member->on_demand || insert(swap, &swap->patched, member->name));
	return whole && bring_back(swap, &swap->patched);
}

static int go_patched(struct swap *swap)
{
	const struct module_set *set = &swap->patched;
	struct texts were_patched = patched_among(swap->pool, swap->going);
	/* Where it can be, the hook module is loaded first, as proof that the kernel takes ours. */
	bool done = (!set_file(set, HOOK_MODULE) || module_loaded(CHECK_MODULE) ||
		     insert(swap, set, HOOK_MODULE)) &&
		    unload(swap, swap->going) && insert_patched(swap) && carry_over(swap);

	for_each(module, were_patched)
		if (done && module_loaded(*module) && !module_is_patched(*module))
			note("%s is the stock one again, as this set does not have it", *module);
	if (done && ends_with(swap, true) &&
	    (!set->is_checked ||
	     step(swap, modprobe_rules_write(set), "write", "the rules for modprobe in /run"))) {
		note("the %s modules are loaded%s", set->is_checked ? "checked" : "patched",
		     swap->left.count ?
			     ", but for those that were left; to have those too, " NEXT_BOOT :
			     "");
		return swap->left.count ? STATUS_INCOMPLETE : 0;
	}
	modprobe_rules_drop();
	return fail(STATUS_USAGE, "%s; %s", swap->problem,
		    go_stock(swap) ?
			    "the stock modules are back" :
			    "the stock modules are not all back; run 'rdmalife modules status'");
}

/* A driver of real hardware needs ib_core, and that should not keep the other fixes out. */
static const char *why_left(struct swap *swap, const struct set_member *member)
{
	const char *name = member->name;

	if (!member->on_demand && (!text_is(name, CORE_MODULE) || swap->patched.members.count == 1))
		return NULL;
	if (!has_way_back(&swap->stock, name))
		return "there is no stock one to go back to";
	return obstacles_to(swap->pool, (struct texts){ .all = &name, .count = 1 }, &swap->patched);
}

/* A runtime that is loaded goes in any case, as two builds cannot share one. */
static int choose_patched(struct swap *swap)
{
	int status;

	for_each(member, swap->patched.members) {
		const char *why = why_left(swap, member);

		if (why)
			*list_add(swap->pool, &swap->left) = pool_printf(
				swap->pool, "%s is left as it is: %s", member->name, why);
		else
			*list_add(swap->pool, &swap->chosen) = member->name;
	}
	texts_add_once(swap->pool, &swap->chosen, CHECK_MODULE);
	status = plan(swap, &swap->patched) ?: check_origins(&swap->stock, swap->going);
	for_each(text, swap->left)
		if (!status)
			note("%s", *text);
	return status;
}

int swap_in(const char *directory, bool checked)
{
	struct swap swap = { .pool = pool_new() };
	int status = check_ready(swap.pool) ?: find_patched(&swap.patched, directory, checked);

	status = status								      ?:
			 find_stock(&swap.stock, set_names(swap.pool, &swap.patched)) ?:
			 check_origins(&swap.stock, (struct texts){});
	status = status ?: check_files(&swap.patched, &swap.stock) ?: choose_patched(&swap);
	if (!status) {
		begin(&swap, &swap.patched);
		status = go_patched(&swap);
	}
	return end(&swap, status);
}

static int drop_rules(void)
{
	int err = modprobe_rules_drop();

	if (err)
		return fail(
			STATUS_USAGE,
			"cannot remove the checked modules' rules for modprobe: %s; run this as root",
			strerror(-err));
	note("no patched module is loaded");
	return 0;
}

int swap_back(void)
{
	struct swap swap = { .pool = pool_new() };
	int status;

	swap.chosen = patched_among(swap.pool, loaded_modules(swap.pool));
	if (!swap.chosen.count)
		return end(&swap, drop_rules());
	status = check_ready(swap.pool) ?: find_stock(&swap.stock, swap.chosen);
	status = status ?: check_stock(&swap.stock, swap.chosen) ?: plan(&swap, &swap.stock);
	if (status)
		return end(&swap, status);
	begin(&swap, &swap.stock);
	if (!go_stock(&swap))
		return end(&swap,
			   fail(STATUS_USAGE, "%s; run 'rdmalife modules status'", swap.problem));
	note("the stock modules are loaded");
	return end(&swap, 0);
}

const char *installed_version(struct pool *pool, const char *module)
{
	struct kmod_ctx *kmod = must(kmod_new(NULL, NULL));
	struct kmod_module *file = NULL;
	const char *version = NULL;

	kmod_set_log_priority(kmod, 0);
	if (!kmod_module_new_from_name(kmod, module, &file) && kmod_module_get_path(file)) {
		char *field = module_field(file, "version");

		version = pool_text(pool, field);
		free(field);
	}
	kmod_module_unref(file);
	kmod_unref(kmod);
	return version;
}
