/*
 * The images that are here. In the data directory each is unpacked under its digest, and each name is a small
 * file that gives a digest. Whoever uses or makes a directory holds a lock on it.
 */
#pragma once

#include "base/schema.h"

/* In a sandbox's config, and from there in its records. */
#define IMAGE_REF_ANNOTATION "dev.maisbx.image.ref"
#define IMAGE_DIGEST_ANNOTATION "dev.maisbx.image.digest"

struct image {
	uint32_t version;
	const char *ref, *digest, *pulled;
	uint64_t bytes;
	struct strings env;
	const char *workdir;
	const char *files; /* its root on the host */
};
struct images LIST(struct image);

/* Asks the source what `ref` stands for now, and fetches that unless it is here. Progress goes to stderr. */
int image_pull(struct arena *arena, const char *ref, bool verifies_tls, struct image *image,
	       struct error *err);
/* Pulls it only if it is not here. It cannot be removed until the fd that this returns is closed. */
int image_use(struct arena *arena, const char *ref, struct image *image, struct error *err);
int image_list(struct arena *arena, struct images *images, struct error *err);
/* By its name, or all its names by its digest. */
int image_remove(struct arena *arena, const char *ref, struct error *err);
