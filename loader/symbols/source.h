/* SPDX-License-Identifier: GPL-2.0 */
/* Source lines and inlined calls, for the frames anywhere in a finding. */
#ifndef RDMALIFE_SYMBOLS_SOURCE_H
#define RDMALIFE_SYMBOLS_SOURCE_H

#include "symbols/debug_data.h"

/* Sets "builds" to the build id of each loaded module that has a frame in it. */
void note_builds(json_object *finding);
/* Uses only debug data with the build ids in "builds". */
void add_source_lines(struct debug_data *debug, json_object *finding);
void drop_source_lines(json_object *finding);

#endif
