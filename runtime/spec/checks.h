/* Checks that fields in several parts of config.json share. */
#pragma once

#include "base/schema.h"

bool is_env_entry(const char *text);

int check_absolute_path(const struct json *node, void *value, struct error *err);
int check_env_entry(const struct json *node, void *value, struct error *err);
int check_id_set(const struct json *node, void *value, struct error *err);

#define AS_ABSOLUTE_PATH AS_CHECKED_STRING(check_absolute_path)
#define AS_ENV AS_LIST(AS_CHECKED_STRING(check_env_entry))
#define AS_ID_SET AS_CHECKED_STRING(check_id_set)

/* Accepting a setting and ignoring it would run the container less confined than was asked. */
#define UNSUPPORTED "is not supported by this version of maisbx"
#define member_fail(object, key, err, ...) json_fail(schema_member(object, key), err, __VA_ARGS__)
