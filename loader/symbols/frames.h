/* SPDX-License-Identifier: GPL-2.0 */
/* Stack frames: from the kernel's "function+0x1a/0x90 [module]" to JSON. */
#ifndef RDMALIFE_SYMBOLS_FRAMES_H
#define RDMALIFE_SYMBOLS_FRAMES_H

#include "util/json.h"

/* Makes a list of frames from lines in the kernel's form, leaving out those that tracing adds. */
json_object *frames_parse(const char *lines);
/* The stack of a task that is not running. Empty if it cannot be read. */
json_object *frames_of_task(unsigned int pid);
/* The innermost frame in this function or in a part that the compiler split from it, or NULL. */
json_object *frames_find(const json_object *frames, const char *function);

#endif
