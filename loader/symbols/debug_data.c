// SPDX-License-Identifier: GPL-2.0
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "symbols/debug_data.h"
#include "util/diag.h"
#include "util/files.h"
#include "util/pool.h"

#define MAX_LEVEL 10

struct opened {
	struct opened *next;
	char *build_id;
	Dwfl *session;
	Dwfl_Module *module; /* NULL if there is none */
};

struct debug_data {
	struct pool *pool;
	struct texts directories;
	struct texts refused; /* the build ids for which only another build was found */
	char *release;
	struct opened *opened;
};

void debug_data_add(struct debug_data *debug, const char *directory)
{
	if (directory && *directory)
		*list_add(debug->pool, &debug->directories) = pool_text(debug->pool, directory);
}

struct debug_data *debug_data_new(void)
{
	struct debug_data *debug = must(calloc(1, sizeof(*debug)));
	struct utsname system;

	debug->pool = pool_new();
	debug_data_add(debug, getenv("RDMALIFE_DEBUG_DIR"));
	uname(&system);
	debug_data_for(debug, system.release);
	return debug;
}

void debug_data_for(struct debug_data *debug, const char *release)
{
	free(debug->release);
	debug->release = must(strdup(
		release && *release && !strchr(release, '/') && *release != '.' ? release :
										  "unknown"));
}

void debug_data_forget(struct debug_data *debug)
{
	while (debug->opened) {
		struct opened *opened = debug->opened;

		debug->opened = opened->next;
		dwfl_end(opened->session);
		free(opened->build_id);
		free(opened);
	}
}

void debug_data_free(struct debug_data *debug)
{
	debug_data_forget(debug);
	pool_free(debug->pool);
	free(debug->release);
	free(debug);
}

char *to_hex(const unsigned char *bytes, size_t length)
{
	char *text = must(calloc(2 * length + 1, 1));

	for (size_t i = 0; i < length; i++)
		sprintf(text + 2 * i, "%02x", bytes[i]);
	return text;
}

/* libdw's own search could ask a debuginfod server. */
static int no_other_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			 const char *file, const char *link, GElf_Word crc, char **found)
{
	return -1;
}

/* Returns whether the file has debug data, but of another build. */
static bool try_file(struct opened *opened, const char *path)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = no_other_file,
						  .section_address = dwfl_offline_section_address };
	Dwfl *session = must(dwfl_begin(&callbacks));
	Dwfl_Module *module = dwfl_report_offline(session, "", path, -1);
	const unsigned char *bytes;
	bool same, has_dwarf;
	Dwarf_Addr address;
	char *build_id;
	int length;

	dwfl_report_end(session, NULL, NULL);
	has_dwarf = module && dwfl_module_getdwarf(module, &address);
	length = has_dwarf ? dwfl_module_build_id(module, &bytes, &address) : 0;
	build_id = to_hex(length > 0 ? bytes : NULL, length > 0 ? length : 0);
	same = has_dwarf && !strcmp(build_id, opened->build_id);
	free(build_id);
	if (!same) {
		dwfl_end(session);
		return has_dwarf;
	}
	opened->session = session;
	opened->module = module;
	return false;
}

/* A module's file may have - where its name has _. */
static bool is_file_of(const char *file, const char *module)
{
	for (; *module; module++, file++)
		if (*file != *module && (*file != '-' || *module != '_'))
			return false;
	/* vmlinux may have its release after a hyphen, but nvmet-rdma is no file of nvmet. */
	return !*file || (*file == '-' && !strstr(file, ".ko")) || !strcmp(file, ".debug") ||
	       !strcmp(file, ".ko") || !strncmp(file, ".ko.", 4);
}

/* Frees the path, of a directory or a file. Returns a new string if it meets another build. */
static char *search(struct opened *opened, const char *module, char *path)
{
	FTS *tree = fts_open((char *[]){ path, NULL }, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
			     NULL);
	char *other = NULL;
	FTSENT *entry;

	while (tree && !opened->module && (entry = fts_read(tree))) {
		if (entry->fts_level == MAX_LEVEL)
			fts_set(tree, entry, FTS_SKIP);
		if ((entry->fts_info == FTS_F || entry->fts_info == FTS_SL) &&
		    (!entry->fts_level || is_file_of(entry->fts_name, module)) &&
		    try_file(opened, entry->fts_path) && !other)
			other = must(strdup(entry->fts_path));
	}
	if (tree)
		fts_close(tree);
	free(path);
	return other;
}

static void refuse_once(struct debug_data *debug, const char *file, const char *module,
			const char *build_id)
{
	for_each(refused, debug->refused)
		if (!strcmp(*refused, build_id))
			return;
	note("not using %s: the %s that was traced has another build id, %s", file, module,
	     build_id);
	*list_add(debug->pool, &debug->refused) = pool_text(debug->pool, build_id);
}

static void search_everywhere(struct debug_data *debug, struct opened *opened, const char *module)
{
	char *own = program_directory(), *other = NULL;

	for_each(directory, debug->directories) {
		char *found = search(opened, module, must(strdup(*directory)));

		free(found && other ? found : NULL);
		other = other ?: found;
	}
	free(search(opened, module,
		    xasprintf("/usr/lib/debug/.build-id/%.2s/%s.debug", opened->build_id,
			      opened->build_id + 2)));
	free(search(opened, module, xasprintf("/usr/lib/debug/lib/modules/%s", debug->release)));
	free(search(opened, module, xasprintf("%s/kmod/%s", own, debug->release)));
	free(search(opened, module, xasprintf("%s/" INSTALLED_KMOD "/%s", own, debug->release)));
	free(search(opened, module, xasprintf("/lib/modules/%s/updates", debug->release)));
	if (!strcmp(module, "vmlinux"))
		free(search(opened, module,
			    xasprintf("/lib/modules/%s/build/vmlinux", debug->release)));

	if (!opened->module && other)
		refuse_once(debug, other, module, opened->build_id);
	free(other);
	free(own);
}

Dwfl_Module *debug_data_find(struct debug_data *debug, const char *module, const char *build_id)
{
	struct opened *opened = debug->opened;

	if (strlen(build_id) < 8 || build_id[strspn(build_id, "0123456789abcdef")])
		return NULL;
	while (opened && strcmp(opened->build_id, build_id) != 0)
		opened = opened->next;
	if (opened)
		return opened->module;

	opened = must(calloc(1, sizeof(*opened)));
	opened->build_id = must(strdup(build_id));
	opened->next = debug->opened;
	debug->opened = opened;
	search_everywhere(debug, opened, module);
	return opened->module;
}
