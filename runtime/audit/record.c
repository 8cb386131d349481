#include "audit/record.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/text.h"

/* The signature is the last member, and covers every byte before it. */
static const char before_signature[] = ",\"signature\":\"", after_signature[] = "\"}";
#define TRAILER_LENGTH (strlen(before_signature) + 2 * (size_t)SIGNATURE_BYTES + strlen(after_signature))

struct link chain_start(void)
{
	struct link start = { 0 };

	memset(start.hash.hex, '0', sizeof(start.hash.hex) - 1);
	return start;
}

void take_members(struct json *object, struct json *from)
{
	for (struct json *member = from ? from->first : NULL, *next; member; member = next) {
		next = member->next;
		json_attach(object, member->key, member);
	}
}

int record_seal(const struct key *key, struct link previous, struct json *body, struct buffer *line,
		struct signature *signature, struct error *err)
{
	struct json *record = json_new(body->arena, JSON_OBJECT);

	json_add_unsigned(record, "version", AUDIT_FORMAT_VERSION);
	json_add_unsigned(record, "seq", previous.seq + 1);
	json_add_string(record, "time", timestamp(body->arena));
	take_members(record, body);
	json_add_string(record, "prev", previous.hash.hex);
	json_add_string(record, "key", key->public_hex);
	json_print(record, JSON_ONE_LINE, line);
	line->length -= strlen("}\n");
	if (line->length + TRAILER_LENGTH > MAX_RECORD_BYTES)
		return fail(err, "the record is larger than %s", format_size(body->arena, MAX_RECORD_BYTES));
	if (key_sign(key, line->data, line->length, signature, err) < 0)
		return -1;
	buffer_add_text(line, before_signature);
	buffer_add_text(line, signature->hex);
	buffer_add_text(line, after_signature);
	return 0;
}

int record_parse(struct arena *arena, const char *line, size_t length, struct record *record,
		 struct error *err)
{
	uint64_t version = 0;

	*record = (struct record){ 0 };
	if (json_parse(arena, line, length, &record->fields, err) < 0)
		return -1;
	if (!json_get_unsigned(record->fields, "version", &version))
		return fail(err, "it has no format version");
	if (version != AUDIT_FORMAT_VERSION)
		return fail(err, "its format version is %" PRIu64 ", and this maisbx reads %d", version,
			    AUDIT_FORMAT_VERSION);
	record->prev = json_get_string(record->fields, "prev");
	record->key = json_get_string(record->fields, "key");
	if (!json_get_unsigned(record->fields, "seq", &record->seq) || !record->prev || !record->key)
		return fail(err, "it lacks seq, prev or key");

	const char *trailer = length > TRAILER_LENGTH ? line + length - TRAILER_LENGTH : NULL;

	if (!trailer || memcmp(trailer, before_signature, strlen(before_signature)) != 0 ||
	    memcmp(line + length - strlen(after_signature), after_signature, strlen(after_signature)) != 0)
		return fail(err, "it does not end with a signature");
	record->signed_length = length - TRAILER_LENGTH;
	memcpy(record->signature.hex, trailer + strlen(before_signature), sizeof(record->signature.hex) - 1);
	return 0;
}
