#include "egress/secrets.h"

#include <stdlib.h>

#include "base/clock.h"
#include "egress/keeper.h"

/* Anything shorter would turn up in Base64 by chance. */
#define LEAST_ENCODED_BYTES 8

const char *base64(struct arena *arena, const char *text)
{
	unsigned char *encoded = arena_alloc(arena, strlen(text) / 3 * 4 + 5);

	EVP_EncodeBlock(encoded, (const unsigned char *)text, (int)strlen(text));
	return (const char *)encoded;
}

/* The letters that depend on the value alone, when `offset` other bytes come before it. */
static const char *inside_base64(struct arena *arena, const char *value, int offset)
{
	const char *encoded = base64(arena, arena_format(arena, "%*s%s", offset, "", value));
	size_t first = (size_t)(8 * offset + 5) / 6, end = 8 * ((size_t)offset + strlen(value)) / 6;

	return arena_copy(arena, encoded + first, end - first);
}

void add_telltales(struct arena *arena, const char *value, struct strings *telltales)
{
	*list_add(arena, telltales) = value;
	for (int offset = 0; offset < 3 && strlen(value) >= LEAST_ENCODED_BYTES; offset++)
		*list_add(arena, telltales) = inside_base64(arena, value, offset);
}

static int renew(struct secret *secret, struct arena *arena, struct error *err)
{
	const char *value;

	if (secret->values[0] && now_ms() < secret->expires_ms)
		return 0;
	if (keeper_read_secret(arena, secret->credential->name, &value, err) < 0)
		return fail_while(err, "the credential %s", secret->credential->name);
	secret->expires_ms = now_ms() + secret->credential->lifetime_ms;
	if (same(value, secret->values[0]))
		return 0;
	free(secret->values[REMEMBERED_SECRETS - 1]);
	memmove(secret->values + 1, secret->values, sizeof(secret->values) - sizeof(*secret->values));
	secret->values[0] = xformat("%s", value);
	return 0;
}

int secret_get(struct secret *secret, struct arena *arena, struct strings *telltales, struct error *err)
{
	pthread_mutex_lock(&secret->lock);
	int result = renew(secret, arena, err);

	for_each_row(value, secret->values)
		if (*value)
			add_telltales(arena, arena_format(arena, "%s", *value), telltales);
	pthread_mutex_unlock(&secret->lock);
	return result;
}
