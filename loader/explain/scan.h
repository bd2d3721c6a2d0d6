/* SPDX-License-Identifier: GPL-2.0 */
/* The second stage: from lines to reports. Each task of each host has its own reader. */
#ifndef RDMALIFE_EXPLAIN_SCAN_H
#define RDMALIFE_EXPLAIN_SCAN_H

#include "explain/order.h"
#include "explain/reader.h"

#define MAX_READERS 128

struct scanner;

struct scanner *scanner_new(report_fn take, void *context);
/* A line_fn. */
void scanner_take(void *scanner, const struct log_line *line);
/* Ends the open reports, for a log that has fallen silent. */
void scanner_flush(struct scanner *scanner);
/* The same, and frees the scanner. */
void scanner_finish(struct scanner *scanner);

#endif
