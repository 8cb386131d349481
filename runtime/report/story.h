/* What some records tell, as one JSON object: a container's steps in order, with each run's records gathered.
 */
#pragma once

#include "report/find.h"

/* Uses up the records. docs/audit.md gives the members. */
struct json *story_from(struct arena *arena, struct records records);
/* Calls `visit` on each file of code, in the story's order. */
void story_each_file(const struct json *story, void (*visit)(struct json *file, void *context),
		     void *context);
/* Adds the text of the kept code, and whether it and the records verify. Returns the same. */
bool story_complete(struct json *story, int dir_fd, struct strings problems);
