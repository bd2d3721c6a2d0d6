/* SPDX-License-Identifier: GPL-2.0 */
/* Items as Trace Event JSON: a bar for the life of each object, with its events and findings. */
#ifndef RDMALIFE_RENDER_PERFETTO_H
#define RDMALIFE_RENDER_PERFETTO_H

#include "model/item.h"

struct perfetto;

struct perfetto *perfetto_new(FILE *out);
void perfetto_render(struct perfetto *perfetto, struct item item);
/* Ends the bars that are open and the document. Returns the number of events that it was given. */
size_t perfetto_finish(struct perfetto *perfetto);

#endif
