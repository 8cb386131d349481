#include "audit/verify.h"

#include <inttypes.h>

#include "audit/segments.h"
#include "base/text.h"

struct verifier {
	const struct key *key;
	const struct link *receipt;
	struct link *last;
};

static int check_line(const struct verifier *v, const struct log_line *line, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct link link = { v->last->seq + 1, digest_of(line->text, line->length) };
	struct record record;

	if (!line->is_whole)
		return fail(err, "the line is cut short");
	if (record_parse(&arena, line->text, line->length, &record, err) < 0)
		return fail_while(err, "it is not a record");
	if (!same(record.key, v->key->public_hex))
		return fail(err, "it names another key");
	if (!key_verifies(v->key, line->text, record.signed_length, &record.signature))
		return fail(err, "its signature does not match: it was changed");
	if (record.seq != link.seq)
		return fail(err, "record %" PRIu64 " is in its place: records were removed, added or moved",
			    record.seq);
	if (!same(record.prev, v->last->hash.hex))
		return fail(err,
			    "it does not follow the record before it: one of them is from another chain");
	if (v->receipt && v->receipt->seq == link.seq && !same(v->receipt->hash.hex, link.hash.hex))
		return fail(err, "it is not the record in the receipt: the log was rewritten");
	*v->last = link;
	return 0;
}

static int visit(const struct log_line *line, void *context, struct error *err)
{
	const struct verifier *v = context;

	if (check_line(v, line, err) < 0)
		return fail_while(err, "record %" PRIu64 " (%s, line %" PRIu64 ")", v->last->seq + 1,
				  line->segment, line->number);
	return 0;
}

int audit_verify(int dir_fd, const struct key *key, const struct link *receipt, struct link *last,
		 struct error *err)
{
	*last = chain_start();
	if (segments_read(dir_fd, visit, &(struct verifier){ key, receipt, last }, err) < 0)
		return -1;
	if (last->seq == 0)
		return fail(err, "it has a key but no records");
	if (receipt && receipt->seq > last->seq)
		return fail(err,
			    "it ends at record %" PRIu64 ", but the receipt is for record %" PRIu64
			    ": it was cut short",
			    last->seq, receipt->seq);
	return 0;
}

int receipt_from_json(const struct json *node, struct link *receipt, struct error *err)
{
	const struct json *inner = json_get(node, "receipt");
	const char *hash = json_get_string(inner ? inner : node, "hash");
	unsigned char bytes[DIGEST_BYTES];

	if (!json_get_unsigned(inner ? inner : node, "seq", &receipt->seq) || receipt->seq == 0 || !hash ||
	    !hex_decode(hash, bytes, sizeof(bytes)))
		return fail(err, "not a receipt: it needs a seq and a hash");
	hex_encode(bytes, sizeof(bytes), receipt->hash.hex);
	return 0;
}
