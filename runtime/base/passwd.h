/* /etc/passwd, read without NSS, which would load the container's libraries. */
#pragma once

#include <sys/types.h>

#include "base/memory.h"

struct account {
	const char *name, *home; /* NULL when there is no such user */
};

struct account passwd_find(struct arena *arena, const char *text, uid_t uid);
/* From the file under our current root. */
struct account passwd_lookup(struct arena *arena, uid_t uid);
