/* One line of the audit log. docs/audit.md gives the format. Lines here are without their newline. */
#pragma once

#include "audit/key.h"
#include "base/digest.h"
#include "base/json.h"

#define AUDIT_FORMAT_VERSION 1
#define MAX_RECORD_BYTES (4 * MIB)

/* A place in the chain: the last record's number and hash. */
struct link {
	uint64_t seq;
	struct digest hash;
};

/* What the first record follows. */
struct link chain_start(void);

struct record {
	struct json *fields;
	uint64_t seq;
	const char *prev, *key;
	size_t signed_length;
	struct signature signature;
};

/* Moves the members of `from`, which may be NULL, to the end of `object`. */
void take_members(struct json *object, struct json *from);
/* Adds the line that follows `previous` and holds the members of `body`, which it takes. */
int record_seal(const struct key *key, struct link previous, struct json *body, struct buffer *line,
		struct signature *signature, struct error *err);
/* Checks the line's form, and nothing about its signature or its place. */
int record_parse(struct arena *arena, const char *line, size_t length, struct record *record,
		 struct error *err);
