/* SPDX-License-Identifier: GPL-2.0 */
/* The third stage: what a report is about. */
#ifndef RDMALIFE_LOGS_CLASSIFY_H
#define RDMALIFE_LOGS_CLASSIFY_H

#include "logs/report.h"
#include "util/json.h"

/* Returns a new "explanation" record. Nothing in it depends on how the report was pasted. */
json_object *classify(const struct log_report *report);

#endif
