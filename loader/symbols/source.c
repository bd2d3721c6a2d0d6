// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/source.h"
#include "util/files.h"

struct visit {
	void (*frame)(const struct visit *visit, json_object *frame);
	json_object *builds;
	struct debug_data *debug;
};

static void visit_frames(const struct visit *visit, json_object *value)
{
	json_object *item;

	for_each_item(item, value)
		visit_frames(visit, item);
	if (!json_object_is_type(value, json_type_object))
		return;
	if (get(value, "function") && get(value, "offset")) {
		visit->frame(visit, value);
		return;
	}
	json_object_object_foreach(value, key, member) {
		(void)key;
		visit_frames(visit, member);
	}
}

static const char *module_of(const json_object *frame)
{
	return *get_text(frame, "module") ? get_text(frame, "module") : "vmlinux";
}

static void note_build(const struct visit *visit, json_object *frame)
{
	const char *module = module_of(frame);
	char notes[1024];
	ssize_t size;
	Elf64_Nhdr note;

	if (get(visit->builds, module))
		return;
	if (get(frame, "module"))
		size = read_file(notes, sizeof(notes), "/sys/module/%s/notes/.note.gnu.build-id",
				 module);
	else
		size = read_file(notes, sizeof(notes), "/sys/kernel/notes");
	for (ssize_t at = 0; at + (ssize_t)sizeof(note) <= size;) {
		ssize_t name = at + (ssize_t)sizeof(note), id;

		memcpy(&note, notes + at, sizeof(note));
		id = name + ((ssize_t)note.n_namesz + 3) / 4 * 4;
		at = id + ((ssize_t)note.n_descsz + 3) / 4 * 4;
		if (at <= size && note.n_type == NT_GNU_BUILD_ID &&
		    !strcmp(notes + name, ELF_NOTE_GNU)) {
			char *text = to_hex((unsigned char *)notes + id, note.n_descsz);

			set_text(visit->builds, module, text);
			free(text);
		}
	}
}

void note_builds(json_object *finding)
{
	json_object *builds = new_object();

	visit_frames(&(struct visit){ .frame = note_build, .builds = builds }, finding);
	set(finding, "builds", builds);
}

/*
 * Static functions can share a name, so the size must fit too. The kernel's figure runs to the
 * next symbol, over any padding. Returns 0 unless exactly one fits.
 */
static Dwarf_Addr find_function(Dwfl_Module *module, const json_object *frame)
{
	uint64_t size = get_int(frame, "size");
	Dwarf_Addr found = 0, address;
	GElf_Sym symbol;

	for (int i = dwfl_module_getsymtab(module) - 1; i > 0; i--) {
		const char *name =
			dwfl_module_getsym_info(module, i, &symbol, &address, NULL, NULL, NULL);

		if (!name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC ||
		    !text_is(frame, "function", name) || symbol.st_size > size)
			continue;
		if (found && found != address)
			return 0;
		found = address;
	}
	return found;
}

static void set_place(json_object *place, Dwarf_Die *unit, const char *file, int64_t line)
{
	Dwarf_Attribute attribute;
	const char *top = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));

	if (top && !strncmp(file, top, strlen(top)) && file[strlen(top)] == '/')
		file += strlen(top) + 1;
	set_text(place, "file", strncmp(file, "./", 2) ? file : file + 2);
	set_int(place, "line", line);
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
	return number;
}

/* Each inlined call takes the place found so far, and gives that of its caller. */
static void set_places(json_object *frame, Dwarf_Die *unit, Dwarf_Addr address, const char *file,
		       int line)
{
	json_object *inlined = new_array();
	Dwarf_Die *inner = NULL, *scopes = NULL;
	Dwarf_Files *files;
	int count = 0;

	if (dwarf_getscopes(unit, address, &inner) > 0 && !dwarf_getsrcfiles(unit, &files, NULL))
		count = dwarf_getscopes_die(inner, &scopes);
	for (int i = 0; i < count; i++) {
		json_object *call;

		if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine)
			continue;
		call = append(inlined, new_object());
		set_text(call, "function", dwarf_diename(&scopes[i]));
		set_place(call, unit, file, line);
		file = dwarf_filesrc(files, number_of(&scopes[i], DW_AT_call_file), NULL, NULL) ?:
												  "?";
		line = (int)number_of(&scopes[i], DW_AT_call_line);
	}
	set_place(frame, unit, file, line);
	set(frame, "inlined", inlined);
	free(inner);
	free(scopes);
}

static void add_line(const struct visit *visit, json_object *frame)
{
	Dwfl_Module *module = get(frame, "file") ?
				      NULL :
				      debug_data_find(visit->debug, module_of(frame),
						      get_text(visit->builds, module_of(frame)));
	Dwarf_Addr address = module ? find_function(module, frame) : 0, bias;
	uint64_t offset = get_int(frame, "offset");
	const char *file;
	Dwarf_Die *unit;
	int line;

	if (!address)
		return;
	/* A return address is just past its call. */
	address += offset - !!offset;
	file = dwfl_lineinfo(dwfl_module_getsrc(module, address), NULL, &line, NULL, NULL, NULL);
	unit = dwfl_module_addrdie(module, address, &bias);
	if (file && unit)
		set_places(frame, unit, address - bias, file, line);
}

void add_source_lines(struct debug_data *debug, json_object *finding)
{
	visit_frames(&(struct visit){ add_line, get(finding, "builds"), debug }, finding);
}

static void drop_line(const struct visit *visit, json_object *frame)
{
	json_object_object_del(frame, "file");
	json_object_object_del(frame, "inlined");
}

void drop_source_lines(json_object *finding)
{
	visit_frames(&(struct visit){ .frame = drop_line }, finding);
}
