/* SPDX-License-Identifier: GPL-2.0 */
/* Records as text. A live run and a saved one both come through here, so they read the same. */
#ifndef RDMALIFE_FINDINGS_TEXT_H
#define RDMALIFE_FINDINGS_TEXT_H

#include "util/json.h"

/* Prints nothing for a type that it does not know. */
void text_render(FILE *out, const json_object *record);
void text_render_finding(FILE *out, const json_object *finding);

#endif
