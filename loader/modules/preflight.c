// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "attach/bulletin.h"
#include "inspect/tasks.h"
#include "modules/patched.h"
#include "modules/preflight.h"
#include "util/diag.h"
#include "util/files.h"

#define REFUSE(format, ...) fail(STATUS_USAGE, "nothing was changed: " format, ##__VA_ARGS__)

static int check_release(const struct kmod_module *file)
{
	char *magic = module_field(file, "vermagic"), *version = module_field(file, "version");
	const char *path = kmod_module_get_path(file);
	struct utsname system;
	int status = 0;

	uname(&system);
	magic[strcspn(magic, " ")] = '\0';
	if (strncmp(version, PATCHED_PREFIX, strlen(PATCHED_PREFIX)) != 0)
		status = REFUSE("%s is not one of rdmalife's modules; build them with 'make kmod'",
				path);
	else if (strcmp(magic, system.release) != 0)
		status = REFUSE("%s was built for %s; run 'make kmod KREL=%s'", path, magic,
				system.release);
	free(magic);
	free(version);
	return status;
}

/* The kernel does not show its symbol versions, but its own build of the module has them. */
static int check_symbols(const struct kmod_module *file, const struct kmod_module *stock)
{
	struct kmod_list *ours = NULL, *theirs = NULL, *one, *other;
	int status = 0;

	kmod_module_get_versions(file, &ours);
	kmod_module_get_versions(stock, &theirs);
	kmod_list_foreach(one, ours) {
		const char *symbol = kmod_module_version_get_symbol(one);

		kmod_list_foreach(other, theirs)
			if (!status && !strcmp(symbol, kmod_module_version_get_symbol(other)) &&
			    kmod_module_version_get_crc(one) != kmod_module_version_get_crc(other))
				status = REFUSE(
					"%s has another version of the symbol %s than this kernel; build it again, against this kernel's headers",
					kmod_module_get_path(file), symbol);
	}
	kmod_module_versions_free_list(ours);
	kmod_module_versions_free_list(theirs);
	return status;
}

static int check_signature(const struct kmod_module *file)
{
	char enforced[8], lockdown[128], *signature = module_field(file, "sig_id");
	bool is_signed = *signature, locked;

	free(signature);
	read_file(enforced, sizeof(enforced), "/sys/module/module/parameters/sig_enforce");
	locked = read_file(lockdown, sizeof(lockdown), "/sys/kernel/security/lockdown") > 0 &&
		 !strstr(lockdown, "[none]");
	if (is_signed || (*enforced != 'Y' && !locked))
		return 0;
	return REFUSE(
		"%s is not signed, and %s demands that; build it with SIGN_KEY= and SIGN_CERT= of a key that is enrolled",
		kmod_module_get_path(file), locked ? "kernel lockdown" : "module.sig_enforce");
}

int check_files(const struct module_set *patched, const struct module_set *stock)
{
	int status = 0;

	for (int i = 0; i < NR_MODULES && !status; i++)
		status = check_release(patched->files[i])	    ?:
				 check_signature(patched->files[i]) ?:
				 stock->files[i] ?
				 check_symbols(patched->files[i], stock->files[i]) :
				 0;
	return status;
}

/* Returns a new string that names a process with such a file open, or NULL. */
static char *process_with(const char *file)
{
	struct entries files = open_files(file);
	char comm[32], *text = NULL;

	if (files.count) {
		read_file(comm, sizeof(comm), "/proc/%llu/comm", files.all->index);
		text = xasprintf("%.*s (pid %llu)", (int)strcspn(comm, "\n"), comm,
				 files.all->index);
	}
	free(files.all);
	return text;
}

/* Counts the references that the other swapped modules have. */
static int check_dependants(const char *module, long *own)
{
	char *path = xasprintf("/sys/module/%s/holders", module);
	DIR *holders = opendir(path);
	struct dirent *holder;
	int status = 0;

	free(path);
	if (!holders)
		return 0;
	while (!status && (holder = readdir(holders))) {
		if (is_swapped(holder->d_name))
			++*own;
		else if (holder->d_name[0] != '.')
			status = REFUSE(
				"%s is in use by the module %s; stop its work, and run 'modprobe -r %s'",
				module, holder->d_name, holder->d_name);
	}
	closedir(holders);
	return status;
}

static int check_module(const char *module)
{
	char count[16], *process = NULL;
	long own = 0;
	int status = check_dependants(module, &own);

	read_file(count, sizeof(count), "/sys/module/%s/refcnt", module);
	if (status || strtol(count, NULL, 10) <= own)
		return status;
	if (!strcmp(module, "smc"))
		return REFUSE("smc is in use; close the SMC sockets");
	process = process_with(strcmp(module, "rdma_rxe") ? "/infiniband/rdma_cm" :
							    "/infiniband/uverbs");
	if (process)
		status = REFUSE("%s is in use by %s; stop that first", module, process);
	else
		status = REFUSE(
			"%s is in use; stop what has it open, and any tool with probes in it",
			module);
	free(process);
	return status;
}

int check_users(void)
{
	char *tracer = process_with(BULLETIN_LINK);
	int status = tracer ? REFUSE("the tracer %s pins the modules; stop it first", tracer) : 0;

	free(tracer);
	for (int i = NR_MODULES - 1; i >= 0 && !status; i--)
		status = check_module(module_names[i]);
	return status;
}
