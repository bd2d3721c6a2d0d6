// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "modules/links.h"
#include "modules/patched.h"
#include "modules/preflight.h"
#include "modules/swap.h"
#include "util/diag.h"

#define ALL ((1U << NR_MODULES) - 1)

struct swap {
	struct module_set stock, patched;
	unsigned int loaded; /* a bit for each module that was loaded at the start */
	struct link *links;
	size_t nr_links;
	char *problem; /* the first */
};

static bool step(struct swap *swap, int err, const char *verb, const char *what)
{
	if (err && !swap->problem)
		swap->problem = xasprintf("cannot %s %s (%s; dmesg may say more)", verb, what,
					  strerror(abs(err)));
	return !err;
}

static bool remove_from(struct swap *swap, int first)
{
	for (int i = NR_MODULES - 1; i >= first; i--)
		if (module_loaded(module_names[i]) &&
		    !step(swap, set_remove(&swap->stock, i), "unload", module_names[i]))
			return false;
	return true;
}

static bool insert(struct swap *swap, const struct module_set *set, unsigned int which)
{
	bool whole = true;

	for (int i = 0; i < NR_MODULES; i++)
		if (which & 1 << i && set->files[i] && !module_loaded(module_names[i]))
			whole &= step(swap, set_insert(set, i), "load", module_names[i]);
	return whole;
}

static bool add_links(struct swap *swap)
{
	bool whole = true;

	for (size_t i = 0; i < swap->nr_links; i++)
		whole &= step(swap, link_add(&swap->links[i]), "re-create the link",
			      swap->links[i].name);
	return whole;
}

static unsigned int modules_where(bool (*holds)(const char *module))
{
	unsigned int which = 0;

	for (int i = 0; i < NR_MODULES; i++)
		which |= holds(module_names[i]) << i;
	return which;
}

/* From here to the end, an interruption would leave the machine with neither set. */
static void begin(struct swap *swap)
{
	sigset_t signals;

	sigfillset(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	swap->loaded = modules_where(module_loaded);
	swap->links = links_list(&swap->nr_links);
	for (size_t i = 0; i < swap->nr_links; i++)
		note("the link %s on %s will be dropped and re-created", swap->links[i].name,
		     swap->links[i].netdev);
	if (module_loaded("smc"))
		note("smc's pnet table and user EIDs will be lost");
}

static bool go_stock(struct swap *swap, unsigned int which)
{
	bool whole = modules_where(module_is_patched) <= 1 || remove_from(swap, 1);

	if (whole && module_loaded(HOOK_MODULE))
		whole = step(swap, set_remove(&swap->stock, 0), "unload", HOOK_MODULE);
	whole &= insert(swap, &swap->stock, which);
	return add_links(swap) && whole;
}

static int end(struct swap *swap, int status)
{
	set_close(&swap->stock);
	set_close(&swap->patched);
	free(swap->links);
	free(swap->problem);
	return status;
}

static int check_root(void)
{
	return geteuid() ? fail(STATUS_USAGE, "nothing was changed: loading modules needs root") :
			   0;
}

static int go_patched(struct swap *swap)
{
	/* An older hook module must go too. Else it is loaded first, as proof that the kernel takes
	 * ours. */
	bool done = module_loaded(HOOK_MODULE) ?
			    remove_from(swap, 0) :
			    insert(swap, &swap->patched, 1) && remove_from(swap, 1);

	if (done && insert(swap, &swap->patched, ALL) && add_links(swap)) {
		note("the patched modules are loaded");
		return 0;
	}
	return fail(STATUS_USAGE, "%s; %s", swap->problem,
		    go_stock(swap, swap->loaded) ?
			    "the stock modules are back" :
			    "the stock modules are not all back; run 'rdmalife modules status'");
}

int swap_in(const char *directory)
{
	struct swap swap = {};
	int status = check_root()				     ?:
			     find_patched(&swap.patched, directory)  ?:
			     find_stock(&swap.stock)		     ?:
			     check_files(&swap.patched, &swap.stock) ?:
								       check_users();

	if (!status) {
		begin(&swap);
		status = go_patched(&swap);
	}
	return end(&swap, status);
}

int swap_back(void)
{
	struct swap swap = {};
	int status;

	if (!modules_where(module_is_patched)) {
		note("no patched module is loaded");
		return 0;
	}
	status = check_root() ?: find_stock(&swap.stock) ?: check_users();
	if (status)
		return end(&swap, status);
	begin(&swap);
	if (!go_stock(&swap, swap.loaded))
		return end(&swap,
			   fail(STATUS_USAGE, "%s; run 'rdmalife modules status'", swap.problem));
	note("the stock modules are loaded");
	return end(&swap, 0);
}
