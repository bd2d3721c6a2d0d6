// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "modules/install.h"
#include "modules/preflight.h"
#include "util/diag.h"
#include "util/files.h"
#include "util/text.h"

#define PLACE "/updates/rdmalife"
#define WAY_BACK                                                                                       \
	"To go back, run 'rdmalife modules uninstall' and reboot. If the host does not come up, boot " \
	"it with module_blacklist=ib_core first"

/* The program says for itself why it has failed. */
static bool run(const char *const *command)
{
	pid_t pid;
	int status, err = posix_spawnp(&pid, *command, NULL, NULL, (char **)command, environ);

	if (err)
		note("cannot run %s: %s", *command, strerror(err));
	return !err && waitpid(pid, &status, 0) == pid && !status;
}

#define RUN(...) run((const char *[]){ __VA_ARGS__, NULL })

static const char *place_of_set(struct pool *pool)
{
	struct utsname system;

	uname(&system);
	return pool_printf(pool, "/lib/modules/%s" PLACE, system.release);
}

/* An index that named files which are gone would leave the next boot with no RDMA. */
static void forbid_interruptions(void)
{
	sigset_t signals;

	sigfillset(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);
}

static bool make_index(void)
{
	return RUN("/sbin/depmod", "-a") && RUN("sync", "-f", "/lib/modules");
}

static bool copy_set(const struct module_set *set, const char *place)
{
	bool whole = RUN("rm", "-rf", place);

	for_each(member, set->members)
		whole = whole &&
			RUN("install", "-Dm644", "-t", place, kmod_module_get_path(member->file));
	return whole;
}

/* Returns a member of the set that modprobe would take from elsewhere, and where, or NULL. */
static const char *outranked(struct pool *pool, const struct module_set *set)
{
	struct kmod_ctx *kmod = must(kmod_new(NULL, NULL));
	const char *problem = NULL;

	kmod_set_log_priority(kmod, 0);
	for_each(member, set->members) {
		struct kmod_module *named = NULL;
		const char *path;

		kmod_module_new_from_name(kmod, member->name, &named);
		path = named ? kmod_module_get_path(named) : NULL;
		if (!problem && (!path || !strstr(path, PLACE "/")))
			problem = pool_printf(
				pool,
				"depmod prefers %s for %s; remove the package that has it, or change the order in /etc/depmod.d",
				path ?: "nothing", member->name);
		kmod_module_unref(named);
	}
	kmod_unref(kmod);
	return problem;
}

/* The initramfs is left alone, so that a set can never keep the host from finding its root. */
static int put_in_place(struct pool *pool, const struct module_set *set)
{
	const char *place = place_of_set(pool),
		   *problem = "the modules could not be copied and indexed";

	forbid_interruptions();
	if (copy_set(set, place) && make_index())
		problem = outranked(pool, set);
	if (problem)
		return fail(STATUS_USAGE, "%s; %s", problem,
			    RUN("rm", "-rf", place) && make_index() ?
				    "no set is installed" :
				    "run 'rdmalife modules uninstall'");
	note("the %s modules are in %s, and the next boot of this kernel takes them. If its initramfs loads RDMA modules, make that again",
	     set->is_checked ? "checked" : "patched", place);
	note(WAY_BACK);
	return 0;
}

int install_set(const char *directory, bool checked)
{
	struct module_set patched = {}, stock = {};
	struct pool *pool = pool_new();
	int status = geteuid() ? REFUSE("installing modules needs root") :
				 find_patched(&patched, directory, checked);
	struct texts names = set_names(pool, &patched);

	if (patched.directory && !status && strstr(patched.directory, PLACE))
		status = REFUSE("%s is the installed set itself", patched.directory);
	status = status ?: find_stock(&stock, names) ?: check_origins(&stock, names);
	status = status ?: check_files(&patched, &stock) ?: put_in_place(pool, &patched);
	set_close(&stock);
	set_close(&patched);
	pool_free(pool);
	return status;
}

int uninstall_set(void)
{
	struct pool *pool = pool_new();
	const char *place = place_of_set(pool);
	int status = 0;

	forbid_interruptions();
	if (geteuid())
		status = REFUSE("removing modules needs root");
	else if (!RUN("rm", "-rf", place) || !make_index())
		status = fail(STATUS_USAGE,
			      "cannot remove %s and index the rest; mend that, and run this again",
			      place);
	else
		note("no set is installed. Modules that are loaded stay until 'rdmalife modules restore' or a reboot");
	pool_free(pool);
	return status;
}
