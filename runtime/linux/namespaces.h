/* Making and joining namespaces. User namespaces have their id maps in userns.h. */
#pragma once

#include "spec/spec.h"

struct joined_namespace {
	uint32_t type;
	int fd;
};

/* `created` and `joined` are CLONE_NEW* flags. A path that names the caller's own namespace is in neither. */
struct namespaces {
	uint32_t created, joined;
	struct LIST(struct joined_namespace) paths;
};

/* Opens each path while host paths still resolve, and checks what only the host can tell. */
int namespaces_open(struct arena *arena, const struct spec *spec, struct namespaces *namespaces,
		    struct error *err);
void namespaces_close(struct namespaces *namespaces);

int namespaces_join(struct namespaces *namespaces, struct error *err);
int namespaces_create(uint32_t types, struct error *err);
/* Sets the clocks of the time namespace just created, and moves into it. */
int namespaces_enter_time(int proc_fd, const struct time_offsets *offsets, struct error *err);
