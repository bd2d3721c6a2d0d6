/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the debug data of the kernel and its modules. */
#ifndef RDMALIFE_SYMBOLS_DEBUG_DATA_H
#define RDMALIFE_SYMBOLS_DEBUG_DATA_H

#include <elfutils/libdwfl.h>

struct debug_data;

struct debug_data *debug_data_new(void);
void debug_data_free(struct debug_data *debug);
/* Adds a directory of the user's. Those are searched before the usual places. */
void debug_data_add(struct debug_data *debug, const char *directory);
/* Says which kernel's usual places to search. */
void debug_data_for(struct debug_data *debug, const char *release);
/* Returns NULL if there is no file with DWARF and that build id. */
Dwfl_Module *debug_data_find(struct debug_data *debug, const char *module, const char *build_id);
/* Closes the files, which are large. */
void debug_data_forget(struct debug_data *debug);
/* Returns a new string. */
char *to_hex(const unsigned char *bytes, size_t length);

#endif
