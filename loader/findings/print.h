/* SPDX-License-Identifier: GPL-2.0 */
/* The pieces that text output is made of. All but print_wrapped() escape what they print. */
#ifndef RDMALIFE_FINDINGS_PRINT_H
#define RDMALIFE_FINDINGS_PRINT_H

#include "util/json.h"

/* Those that return an int return the number of bytes printed. */
int print_text(FILE *out, const char *text);
int print_field(FILE *out, const json_object *object, const char *key);
/* "comm/pid", or "pid" alone. */
int print_task(FILE *out, const json_object *task);
/* "function+0x1a/0x90" */
void print_place(FILE *out, const json_object *frame);
/* The same with " file:line" if that is known, and " [module]". */
void print_frame(FILE *out, const json_object *frame);
/* One step of a history, or an event: "call rdma_listen". */
int print_step(FILE *out, const json_object *step);

/* A whole line. */
void print_owner(FILE *out, const json_object *owner);
void print_stack(FILE *out, const json_object *frames, const char *indent);
/* A paragraph of the program's own text, in lines that start with a space. */
void print_wrapped(FILE *out, const char *text);

#endif
