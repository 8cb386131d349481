/* Making and joining namespaces. User namespaces have their id maps in userns.h. */
#pragma once

#include "base/meanwhile.h"
#include "spec/spec.h"

struct joined_namespace {
	uint32_t type;
	int fd;
};

/* `created` and `joined` are CLONE_NEW* flags. A path that names the caller's own namespace is in neither. */
struct namespaces {
	uint32_t created, joined;
	struct LIST(struct joined_namespace) paths;
	uint32_t made_ahead; /* those of `created` that exist already, and are among `paths` */
	struct meanwhile maker;
};

/* Opens each path while host paths still resolve, and checks what only the host can tell. */
int namespaces_open(struct arena *arena, const struct spec *spec, struct namespaces *namespaces,
		    struct error *err);
/* Starts on the slowest ones while the caller does other work. Any that fails is left for the child. */
void namespaces_make_ahead(struct arena *arena, struct namespaces *namespaces);
void namespaces_await(struct namespaces *namespaces);
void namespaces_close(struct namespaces *namespaces);

int namespaces_join(struct namespaces *namespaces, struct error *err);
/* A new network namespace has its loopback up. */
int namespaces_create(uint32_t types, struct error *err);
/* Sets the clocks of the time namespace just created, and moves into it. */
int namespaces_enter_time(int proc_fd, const struct time_offsets *offsets, struct error *err);
