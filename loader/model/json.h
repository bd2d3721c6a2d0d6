/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Structs to JSON and back, by tables that list their members. When JSON is read, a field that is
 * missing or of the wrong type is left empty.
 */
#ifndef RDMALIFE_MODEL_JSON_H
#define RDMALIFE_MODEL_JSON_H

#include <stddef.h>
#include <json-c/json.h>

#include "model/item.h"

enum form {
	FORM_TEXT,
	FORM_INT,
	FORM_BOOL,
	FORM_SECONDS,
	FORM_ADDRESS,
	FORM_MAYBE_INT,
	FORM_MAYBE_BOOL,
	FORM_MAYBE_SECONDS,
	FORM_TEXTS,
	FORM_COUNTS,
	FORM_LABELS,
	/* These have a schema of their own. */
	FORM_STRUCT,
	FORM_FLAT, /* a struct whose fields stand among those of its container */
	FORM_POINTER,
	FORM_LIST,
};

struct field {
	const char *name;
	size_t offset;
	enum form form;
	const struct schema *schema;
	/* It is left out if it is empty, zero or false. Else what is not known is null. */
	bool optional;
	/* If this is set, it is written only where this is true of its struct. */
	bool (*when)(const void *container);
};

struct schema {
	size_t size;
	const struct field *fields; /* the last has no name */
};

/* The compiler picks the form from the member's type, and refuses a type that has none. */
/* clang-format off */
#define FORM_OF(member) _Generic(member,		\
	const char *:		FORM_TEXT,		\
	int64_t:		FORM_INT,		\
	bool:			FORM_BOOL,		\
	double:			FORM_SECONDS,		\
	__u64:			FORM_ADDRESS,		\
	struct maybe_int:	FORM_MAYBE_INT,		\
	struct maybe_bool:	FORM_MAYBE_BOOL,	\
	struct maybe_seconds:	FORM_MAYBE_SECONDS,	\
	struct texts:		FORM_TEXTS,		\
	struct counts:		FORM_COUNTS,		\
	struct labels:		FORM_LABELS)
/* clang-format on */

json_object *json_encode(const struct schema *schema, const void *value);
/* Adds the fields to an object that is there. */
void json_encode_into(json_object *object, const struct schema *schema, const void *value);
void json_decode(struct pool *pool, const struct schema *schema, const json_object *object,
		 void *value);

json_object *item_encode(struct item item);
/* Returns false if it has no type. */
bool item_decode(struct pool *pool, const json_object *object, struct item *item);
/* An object's kind, address and generation. */
extern const struct schema identity_schema;

/* Takes over the value, and returns it. */
json_object *json_set(json_object *object, const char *key, json_object *value);
/* NULL gives null. Bytes that could do harm are escaped. */
json_object *json_text(const char *text);
json_object *json_int(int64_t number);

#endif
