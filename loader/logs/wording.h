/* SPDX-License-Identifier: GPL-2.0 */
/* Explanations in words. */
#ifndef RDMALIFE_LOGS_WORDING_H
#define RDMALIFE_LOGS_WORDING_H

#include "logs/report.h"
#include "util/json.h"

/* Sets "summary" and "command" from the answer's other fields. */
void add_wording(json_object *answer, const struct log_report *report);
void render_explanation(FILE *out, const json_object *answer);

#endif
