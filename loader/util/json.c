// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "util/diag.h"
#include "util/escape.h"
#include "util/json.h"

json_object *new_object(void)
{
	return must(json_object_new_object());
}

json_object *new_array(void)
{
	return must(json_object_new_array());
}

json_object *record_new(const char *type)
{
	json_object *record = new_object();

	set_text(record, "type", type);
	return record;
}

bool record_is(const json_object *record, const char *type)
{
	return text_is(record, "type", type);
}

const char *record_line(json_object *record)
{
	return json_object_to_json_string_ext(record, JSON_C_TO_STRING_PLAIN |
							      JSON_C_TO_STRING_NOSLASHESCAPE);
}

int record_write(FILE *file, json_object *record)
{
	return fprintf(file, "%s\n", record_line(record)) < 0 || fflush(file) ? -errno : 0;
}

json_object *set(json_object *object, const char *key, json_object *value)
{
	if (json_object_object_add(object, key, value))
		must(NULL);
	return value;
}

json_object *append(json_object *array, json_object *value)
{
	if (json_object_array_add(array, value))
		must(NULL);
	return value;
}

void set_text(json_object *object, const char *key, const char *text)
{
	char *safe = text && *text ? escape_for_json(text) : NULL;

	set(object, key, safe ? must(json_object_new_string(safe)) : NULL);
	free(safe);
}

void append_text(json_object *array, const char *text)
{
	char *safe = escape_for_json(text);

	append(array, must(json_object_new_string(safe)));
	free(safe);
}

void set_chars(json_object *object, const char *key, const char *chars, size_t size)
{
	char *text = must(strndup(chars, size));

	set_text(object, key, text);
	free(text);
}

void set_int(json_object *object, const char *key, int64_t value)
{
	set(object, key, must(json_object_new_int64(value)));
}

void set_bool(json_object *object, const char *key, bool value)
{
	set(object, key, must(json_object_new_boolean(value)));
}

/* As text, because JavaScript and jq round numbers this large. */
void set_address(json_object *object, const char *key, uint64_t address)
{
	char text[24];

	snprintf(text, sizeof(text), "0x%016" PRIx64, address);
	set_text(object, key, text);
}

void set_seconds(json_object *object, const char *key, int64_t nanoseconds)
{
	char text[32];

	/* The value is what a reader of the text will get, so that both render alike. */
	snprintf(text, sizeof(text), "%.6f", (double)nanoseconds / 1e9);
	set(object, key, must(json_object_new_double_s(strtod(text, NULL), text)));
}

json_object *get(const json_object *object, const char *key)
{
	return json_object_object_get(object, key);
}

const char *get_text(const json_object *object, const char *key)
{
	json_object *value = get(object, key);

	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : "";
}

uint64_t get_address(const json_object *object, const char *key)
{
	return strtoull(get_text(object, key), NULL, 16);
}

int64_t get_int(const json_object *object, const char *key)
{
	return json_object_get_int64(get(object, key));
}

bool get_bool(const json_object *object, const char *key)
{
	json_object *value = get(object, key);

	return json_object_is_type(value, json_type_boolean) && json_object_get_boolean(value);
}

double get_seconds(const json_object *object, const char *key)
{
	return json_object_get_double(get(object, key));
}

bool text_is(const json_object *object, const char *key, const char *value)
{
	return !strcmp(get_text(object, key), value);
}

size_t length_of(const json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *item_at(const json_object *array, size_t index)
{
	return index < length_of(array) ? json_object_array_get_idx(array, index) : NULL;
}

void share(json_object *to, const json_object *from, const char *key)
{
	json_object *value;

	if (json_object_object_get_ex(from, key, &value))
		set(to, key, json_object_get(value));
}

void share_all(json_object *to, const json_object *from)
{
	json_object_object_foreach((json_object *)from, key, value)
		set(to, key, json_object_get(value));
}
