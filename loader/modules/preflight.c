// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "modules/checks.h"
#include "model/catalogue.h"
#include "modules/patched.h"
#include "modules/preflight.h"
#include "util/diag.h"
#include "util/files.h"
#include "util/text.h"

#define VENDOR \
	", as on a vendor's RDMA stack. Our modules do not fit such a stack; 'rdmalife trace' works without them"

int check_stock(const struct module_set *stock, struct texts modules)
{
	for_each(module, modules) {
		struct kmod_module *file = set_file(stock, *module);

		if (file && is_patched_file(file))
			return REFUSE(
				"%s should be the stock module, and is a patched one; reinstall the kernel's package",
				kmod_module_get_path(file));
	}
	return 0;
}

bool has_way_back(const struct module_set *stock, const char *module)
{
	return set_file(stock, module) || (!kernel_has_own(stock, module) &&
					   (!module_loaded(module) || module_is_patched(module)));
}

int check_way_back(const struct module_set *stock, struct texts modules)
{
	for_each(module, modules)
		if (!has_way_back(stock, *module))
			return REFUSE(
				"there is no stock %s to go back to; it must be a module, from the running kernel's package",
				*module);
	return 0;
}

static int check_release(const struct kmod_module *file)
{
	char *magic = module_field(file, "vermagic");
	const char *path = kmod_module_get_path(file);
	struct utsname system;
	int status = 0;

	uname(&system);
	magic[strcspn(magic, " ")] = '\0';
	if (strcmp(magic, system.release) != 0)
		status = REFUSE("%s was built for %s; run 'make kmod KREL=%s'", path, magic,
				system.release);
	free(magic);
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

static int check_file(const struct kmod_module *file, const struct kmod_module *stock)
{
	return check_release(file)	     ?:
		       check_signature(file) ?:
		       stock		     ? check_symbols(file, stock) :
					       0;
}

int check_files(const struct module_set *patched, const struct module_set *stock)
{
	int status = 0;

	for_each(member, patched->members)
		status = status ?: check_file(member->file, set_file(stock, member->name));
	return status;
}

static bool loaded_field_is(const char *module, const char *name, const char *wanted)
{
	char value[128];

	read_file(value, sizeof(value), "/sys/module/%s/%s", module, name);
	value[strcspn(value, "\n")] = '\0';
	return !strcmp(value, wanted);
}

/* The kernel shows no symbol versions, but it does show where a module has come from. */
static bool is_loaded_from(const struct kmod_module *file)
{
	const char *name = kmod_module_get_name(file);
	char *in_tree = module_field(file, "intree"), *source = module_field(file, "srcversion");
	char *version = module_field(file, "version"), taint[32];
	bool same;

	read_file(taint, sizeof(taint), "/sys/module/%s/taint", name);
	same = !strchr(taint, 'O') == !!*in_tree && loaded_field_is(name, "srcversion", source) &&
	       loaded_field_is(name, "version", version);
	free(in_tree);
	free(source);
	free(version);
	return same;
}

/* "stock" is the file to go back to, or NULL for a module that is loaded by its name. */
static int check_origin(struct kmod_ctx *kmod, const char *name, const struct kmod_module *stock)
{
	struct kmod_module *named = NULL;
	const char *path;
	int status = 0;

	kmod_module_new_from_name(kmod, name, &named);
	path = named ? kmod_module_get_path(named) : NULL;
	if (path && !strstr(path, "/kernel/") && !is_patched_file(named))
		status = REFUSE("%s takes the place of the kernel's own %s" VENDOR, path, name);
	else if ((stock || path) && module_loaded(name) && !module_is_patched(name) &&
		 !module_held_by(CHECK_MODULE, name) && !is_loaded_from(stock ?: named))
		status = REFUSE("the loaded %s is not the kernel's own %s" VENDOR, name,
				kmod_module_get_path(stock ?: named));
	kmod_module_unref(named);
	return status;
}

int check_origins(const struct module_set *stock, struct texts going)
{
	/* Not the set's own: libkmod lets a name have only one file. */
	struct kmod_ctx *kmod = must(kmod_new(NULL, NULL));
	int status = 0;

	kmod_set_log_priority(kmod, 0);
	for (const struct known_module *module = known_modules; module->name && !status; module++)
		if (module->is_carried)
			status = check_origin(kmod, module->name, set_file(stock, module->name));
	for_each(module, going)
		if (!status && !module_named(*module).is_carried && set_file(stock, *module))
			status = check_origin(kmod, *module, set_file(stock, *module));
	kmod_unref(kmod);
	return status;
}
