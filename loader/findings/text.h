/* SPDX-License-Identifier: GPL-2.0 */
/* Records as text. A live run and a saved one both come through here, so they read the same. */
#ifndef RDMALIFE_FINDINGS_TEXT_H
#define RDMALIFE_FINDINGS_TEXT_H

#include "util/json.h"

/* Prints nothing for a type that it does not know. */
void text_render(FILE *out, const json_object *record);
void text_render_finding(FILE *out, const json_object *finding);
void text_render_holders(FILE *out, const json_object *answer);
/* The part that a "holders" record has in common with a stuck-teardown finding. */
void text_render_holder_list(FILE *out, const json_object *answer);
void text_render_object_heading(FILE *out);
void text_render_object(FILE *out, const json_object *object);
/* Prints nothing for NULL. */
void text_render_hooks(FILE *out, const json_object *hooks);

#endif
