/* A file that appears whole or not at all, and of which a crash or a kill leaves no litter. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct draft {
	int fd, dir_fd;
	const char *temporary;
	bool has_name; /* the temporary one */
};
#define NO_DRAFT \
	{ \
		.fd = -1 \
	}

/* These return -1 and set errno. Write to `fd` between the two. */
int draft_begin(struct draft *draft, int dir_fd, const char *temporary, mode_t mode);
int draft_publish(struct draft *draft, const char *name);
void draft_close(struct draft *draft);
#define scoped_draft __attribute__((cleanup(draft_close)))
