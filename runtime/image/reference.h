/* The name of an image, in any of skopeo's forms. */
#pragma once

#include "base/text.h"

struct reference {
	const char *name;   /* one spelling for each: with its tag, or with an absolute path */
	const char *source; /* for skopeo */
	bool is_in_registry;
};

int reference_parse(struct arena *arena, const char *text, struct reference *reference, struct error *err);
/* For skopeo. In a registry it is that very manifest, even if the tag moves. */
const char *reference_pin(struct arena *arena, const struct reference *reference, const char *digest);
/* The digits of "sha256:...", or NULL if it is not that. */
const char *digest_digits(const char *text);
