/* SPDX-License-Identifier: GPL-2.0 */
/* Building and reading records. A field that is missing or of the wrong type reads as empty. */
#ifndef RDMALIFE_UTIL_JSON_H
#define RDMALIFE_UTIL_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <json-c/json.h>

#define SCHEMA 1

json_object *record_new(const char *type);
bool record_is(const json_object *record, const char *type);
/* The text lasts until the record is changed or put. */
const char *record_line(json_object *record);
/* Writes one line and flushes it. Returns 0 or a negative errno. */
int record_write(FILE *file, json_object *record);

json_object *new_object(void);
json_object *new_array(void);
/* These two take over the value, and return it. */
json_object *set(json_object *object, const char *key, json_object *value);
json_object *append(json_object *array, json_object *value);
/* A NULL or empty text gives null. */
void set_text(json_object *object, const char *key, const char *text);
void append_text(json_object *array, const char *text);
/* For a field from the kernel, which may fill its array without a NUL. */
void set_chars(json_object *object, const char *key, const char *chars, size_t size);
void set_int(json_object *object, const char *key, int64_t value);
void set_bool(json_object *object, const char *key, bool value);
void set_address(json_object *object, const char *key, uint64_t address);
void set_seconds(json_object *object, const char *key, int64_t nanoseconds);

json_object *get(const json_object *object, const char *key);
const char *get_text(const json_object *object, const char *key);
/* 0 for anything but what set_address() wrote. */
uint64_t get_address(const json_object *object, const char *key);
int64_t get_int(const json_object *object, const char *key);
bool get_bool(const json_object *object, const char *key);
double get_seconds(const json_object *object, const char *key);
bool text_is(const json_object *object, const char *key, const char *value);
size_t length_of(const json_object *array);
json_object *item_at(const json_object *array, size_t index);
/* Gives "to" the same value under the key, if "from" has one. */
void share(json_object *to, const json_object *from, const char *key);
void share_all(json_object *to, const json_object *from);

#define for_each_item(item, array)                                                          \
	for (size_t item##_index = 0;                                                       \
	     item##_index < length_of(array) && ((item) = item_at(array, item##_index), 1); \
	     item##_index++)

#endif
