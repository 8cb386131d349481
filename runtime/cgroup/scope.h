/* The systemd driver: systemd makes and removes the cgroup, as a scope, and we write its limits as ever. */
#pragma once

#include "cgroup/cgroup.h"

#define SYSTEMD_HELPER "maisbx-systemd"

struct scope {
	const char *unit; /* NULL when the driver is not in use */
	const char *slice;
	bool of_user; /* the user's manager has it, not the system's */
};

extern const struct schema scope_schema;

/* From a `linux.cgroupsPath` of the form slice:prefix:name, which may be empty. Makes nothing. */
int scope_name(struct arena *arena, const char *path, const char *id, bool of_user, struct scope *scope,
	       struct error *err);
/* What the spec asks of the unit, as the helper's words: NAME TYPE VALUE for each property. */
int scope_properties(struct arena *arena, const struct spec *spec, struct strings *words, struct error *err);
/* The limits now in the cgroup's files, in the same form. */
struct strings scope_limits(struct arena *arena, const struct cgroup *cgroup);
/* The cgroup of a process that is in a scope. 0 is this process. */
int scope_locate(struct arena *arena, pid_t pid, struct cgroup *cgroup, struct error *err);
/* The path from the scope down to `cgroup`: empty for the scope itself, and NULL if it is outside. */
const char *scope_subgroup(const struct scope *scope, const struct cgroup *cgroup);

/* `helper` is the path of SYSTEMD_HELPER. The scope lasts for as long as it has a process. */
int scope_start(const char *helper, const struct scope *scope, pid_t pid, struct strings properties,
		struct error *err);
/* `subgroup` is "/" for the scope itself. */
int scope_attach(const char *helper, const struct scope *scope, const char *subgroup, pid_t pid,
		 struct error *err);
/* Tells systemd the limits now in the cgroup's files, which its next reload would otherwise undo. */
int scope_keep_limits(const char *helper, const struct scope *scope, const struct cgroup *cgroup,
		      struct error *err);
/* If we removed the emptied cgroup first, systemd could miss that, and keep the scope for ever. */
void scope_await_removal(const struct scope *scope, const struct cgroup *cgroup);
