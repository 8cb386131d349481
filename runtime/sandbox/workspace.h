/* Where the code works: its image, its project, its working directory, and what of those is on disk. */
#pragma once

#include "image/image.h"
#include "sandbox/draft.h"
#include "sandbox/shares.h"

struct workspace_request {
	const char *project, *image, *workdir;
	struct hiding hiding;
	uint64_t disk;
};

/* Start with `.request`. The calls below come in this order. */
struct workspace {
	const struct workspace_request *request;
	const char *project; /* with no symlink in it */
	struct hiding hiding;
	struct image image;
};

/* Checks the request, finds or pulls the image, and adds the project to `shares`. */
int workspace_begin(struct bundle *b, struct workspace *w, struct shares *shares, struct error *err);
int workspace_add_image(struct bundle *b, const struct workspace *w, struct error *err);
int workspace_add_directories(struct bundle *b, const struct workspace *w, struct shares shares,
			      struct error *err);
/* Whether that added this mount, in which the code can write. */
bool workspace_has_own(const struct bundle *b, const struct json *mount);
/* For a directory, just before its bind is added. */
int workspace_prepare_share(struct bundle *b, const struct workspace *w, const struct share *share,
			    struct error *err);
