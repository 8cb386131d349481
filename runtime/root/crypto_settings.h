/*
 * Administrators edit these files of /etc to harden TLS, and Java and `openssl req` do not start without
 * them. So an edited one is not left out: the sandbox gets the settings in it that choose algorithms, and no
 * others.
 */
#pragma once

#include "base/text.h"

struct crypto_file {
	const char *pattern; /* of its path */
	const char *keys;    /* patterns, with spaces between them */
};

/* Ends with a NULL pattern. */
extern const struct crypto_file crypto_files[];

void crypto_settings_filter(const struct crypto_file *file, const char *text, struct buffer *out);
