/* What the host's Python needs in a sandbox, beyond /usr. Nothing here makes anything. */
#pragma once

#include "sandbox/shares.h"

struct virtualenv {
	const char *path;     /* in the sandbox; NULL if no share is one that can work */
	const char *prefix;   /* of its Python, if that is shared for its sake */
	struct strings needs; /* the parts of `prefix` that are */
	const char *hidden;   /* and the packages in those, which are not */
	struct pairs links;   /* the host's symlinks on the way to its Python, each with its text */
	const char *warning;
};

struct virtualenv python_find_virtualenv(struct arena *arena, struct shares shares);
/* The value of a key in pyvenv.cfg, or NULL. */
const char *python_read_setting(struct arena *arena, const char *text, const char *key);

/* For a host whose `python3` comes without these names. Each is NULL unless it is needed and possible. */
struct python_stand_ins {
	const char *python; /* the target of a link */
	const char *pip;    /* the text of a script */
};

struct python_stand_ins python_find_stand_ins(struct arena *arena);
