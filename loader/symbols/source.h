/* SPDX-License-Identifier: GPL-2.0 */
/* Source lines and inlined calls, from the debug data of the build that was traced. */
#ifndef RDMALIFE_SYMBOLS_SOURCE_H
#define RDMALIFE_SYMBOLS_SOURCE_H

#include "symbols/debug_data.h"
#include "symbols/frames.h"

/* The frame's module, or "vmlinux". */
const char *frame_image(const struct frame *frame);
/* The build id of a loaded module, or of "vmlinux". NULL if it has none. */
const char *running_build_id(struct pool *pool, const char *image);
/* Gives the frame its file, line and inlined calls, if there is debug data with that build id. */
void add_source_line(struct debug_data *debug, struct pool *pool, struct frame *frame,
		     const char *build_id);

#endif
