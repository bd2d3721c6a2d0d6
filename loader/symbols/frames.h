/* SPDX-License-Identifier: GPL-2.0 */
/* Stack frames: from the kernel's "function+0x1a/0x90 [module]" to JSON. */
#ifndef RDMALIFE_SYMBOLS_FRAMES_H
#define RDMALIFE_SYMBOLS_FRAMES_H

#include "util/json.h"

/* Makes a list of frames from lines in the kernel's form, leaving out those that tracing adds. */
json_object *frames_parse(const char *lines);
/* The stack of a task that is not running. Empty if it cannot be read. */
json_object *frames_of_task(unsigned int pid);
/* Whether the frame is in this function, or in a part that the compiler split from it. */
bool frame_is_in(const json_object *frame, const char *function);
/* Whether it is in a module other than those of the RDMA core. */
bool frame_is_outsider(const json_object *frame);
/* These return the innermost such frame, or NULL. */
json_object *frames_in_module(const json_object *frames);
json_object *frames_outsider(const json_object *frames);
json_object *frames_find(const json_object *frames, const char *function);

#endif
