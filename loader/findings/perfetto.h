/* SPDX-License-Identifier: GPL-2.0 */
/* Records as Trace Event JSON: a bar for the life of each object, with its events and findings. */
#ifndef RDMALIFE_FINDINGS_PERFETTO_H
#define RDMALIFE_FINDINGS_PERFETTO_H

#include "util/json.h"

struct perfetto;

struct perfetto *perfetto_new(FILE *out);
void perfetto_render(struct perfetto *perfetto, const json_object *record);
/* Ends the bars that are open and the document. Returns the number of events that it was given. */
size_t perfetto_finish(struct perfetto *perfetto);

#endif
