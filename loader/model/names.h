/* SPDX-License-Identifier: GPL-2.0 */
/* The public names of the numbers that BPF sends. A number out of range is "unknown". */
#ifndef RDMALIFE_MODEL_NAMES_H
#define RDMALIFE_MODEL_NAMES_H

/* Makes a table's names into one string, each after a space. */
#define AS_LISTED(id, name) " " name
#define AS_LISTED_KIND(id, name) " " #name

const char *kind_name(unsigned int kind);
const char *rule_name(unsigned int rule);
const char *action_name(unsigned int action);
const char *op_name(unsigned int op);
const char *loss_name(unsigned int loss);
const char *site_function(unsigned int site);
/* These two take the site of a probe, which is one below NR_PROBES. */
unsigned int site_kind(unsigned int site);
unsigned int site_role(unsigned int site);
const char *cm_event_name(unsigned int event);

/* The reverse of one of those, for numbers below "count". An unknown name gives "count". */
unsigned int number_of(const char *name, const char *(*name_of)(unsigned int), unsigned int count);

#endif
