#include "audit/checkpoint.h"

#include <inttypes.h>
#include <openssl/evp.h>

#include "base/text.h"

#define EM_DASH "\xe2\x80\x94"

struct typed_key {
	unsigned char type, bytes[KEY_BYTES];
};

struct key_id {
	unsigned char bytes[4];
};

struct note_signature {
	struct key_id id;
	unsigned char bytes[SIGNATURE_BYTES];
};

static const char *to_base64(struct arena *arena, const void *bytes, size_t count)
{
	unsigned char *text = arena_alloc(arena, (count + 2) / 3 * 4 + 1);

	EVP_EncodeBlock(text, bytes, (int)count);
	return (const char *)text;
}

/* Takes only the one spelling of exactly `count` bytes. */
static bool from_base64(const char *text, void *bytes, size_t count)
{
	scoped_arena struct arena arena = { 0 };
	unsigned char *decoded = arena_alloc(&arena, count + 3);

	if (!text || strlen(text) != (count + 2) / 3 * 4 ||
	    EVP_DecodeBlock(decoded, (const unsigned char *)text, (int)strlen(text)) < 0)
		return false;
	memcpy(bytes, decoded, count);
	return same(to_base64(&arena, bytes, count), text);
}

static struct typed_key with_type(const struct key *key)
{
	struct typed_key typed = { .type = 1 }; /* Ed25519 */

	hex_decode(key->public_hex, typed.bytes, KEY_BYTES);
	return typed;
}

static struct key_id id_of(const char *origin, const struct key *key)
{
	scoped_mem char *name = xformat("%s\n", origin);
	struct typed_key typed = with_type(key);
	struct node hash = hash_both(name, strlen(name), &typed, sizeof(typed));
	struct key_id id;

	memcpy(id.bytes, hash.bytes, sizeof(id.bytes));
	return id;
}

const char *checkpoint_origin(struct arena *arena, const struct key *first)
{
	return arena_format(arena, ORIGIN_PREFIX "%s", first->public_hex);
}

const char *checkpoint_verifier_key(struct arena *arena, const char *origin, const struct key *key)
{
	struct typed_key typed = with_type(key);
	struct key_id id = id_of(origin, key);
	char hex[2 * sizeof(id) + 1];

	hex_encode(&id, sizeof(id), hex);
	return arena_format(arena, "%s+%s+%s", origin, hex, to_base64(arena, &typed, sizeof(typed)));
}

int checkpoint_sign(struct arena *arena, const char *origin, const struct tree *tree, const struct key *key,
		    const char **note, struct error *err)
{
	struct node root = tree_root(tree);
	const char *text = arena_format(arena, "%s\n%" PRIu64 "\n%s\n", origin, tree->size,
					to_base64(arena, &root, sizeof(root)));
	struct note_signature signed_by = { .id = id_of(origin, key) };
	struct signature signature;

	if (key_sign(key, text, strlen(text), &signature, err) < 0)
		return -1;
	hex_decode(signature.hex, signed_by.bytes, SIGNATURE_BYTES);
	*note = arena_format(arena, "%s\n" EM_DASH " %s %s\n", text, origin,
			     to_base64(arena, &signed_by, sizeof(signed_by)));
	return 0;
}

int checkpoint_parse(struct arena *arena, const char *note, struct checkpoint *checkpoint, struct error *err)
{
	const char *gap = strstr(note, "\n\n");

	if (!gap)
		return fail(err, "not a checkpoint: it has no signature");
	checkpoint->text = arena_copy(arena, note, (size_t)(gap + 1 - note));
	checkpoint->signatures = split(arena, gap, "\n");

	struct strings lines = split(arena, checkpoint->text, "\n");

	if (lines.count < 3 || !parse_unsigned(lines.items[1], &checkpoint->size) || checkpoint->size == 0 ||
	    !from_base64(lines.items[2], &checkpoint->root, sizeof(checkpoint->root)))
		return fail(err, "not a checkpoint: it needs an origin, a size and a root hash");
	checkpoint->origin = lines.items[0];
	return 0;
}

bool checkpoint_is_signed_by(const struct checkpoint *checkpoint, const struct key *key)
{
	scoped_mem char *prefix = xformat(EM_DASH " %s ", checkpoint->origin);
	struct key_id id = id_of(checkpoint->origin, key);

	for_each(line, checkpoint->signatures) {
		struct note_signature found;
		struct signature signature;

		if (!from_base64(after_prefix(*line, prefix), &found, sizeof(found)) ||
		    memcmp(&found.id, &id, sizeof(id)) != 0)
			continue;
		hex_encode(found.bytes, SIGNATURE_BYTES, signature.hex);
		return key_verifies(key, checkpoint->text, strlen(checkpoint->text), &signature);
	}
	return false;
}
