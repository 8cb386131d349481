/* Throwaway audit logs, for the tests of them. */
#pragma once

#include "audit/append.h"
#include "audit/verify.h"
#include "unit.h"

struct audit_log new_log(struct arena *arena);
struct json *body_with(struct arena *arena, const char *key, const char *text);
bool append_and_sync(struct audit_log *log, struct json *body, struct receipt *receipt);
struct link add_record(struct audit_log *log, const char *text);
/* Starts no process to tidy up. */
void rotate_log(struct audit_log *log);
uint64_t tidy_log(struct audit_log *log, uint64_t retention_ms);
void remove_log(struct audit_log *log);
/* The last record's number; 0 for a log that is not intact. */
uint64_t verify_with(const struct audit_log *log, struct verification wanted, struct error *err);
uint64_t verified(const struct audit_log *log);
void put_file(const struct audit_log *log, const char *name, const struct buffer *text);
struct buffer get_file(const struct audit_log *log, const char *name);
