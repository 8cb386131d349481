/* A container that maisbx makes itself, with no engine: for the `sandbox` command, and for each scanner. */
#pragma once

#include "launch/launch.h"
#include "project/project.h"
#include "sandbox/artifacts.h"
#include "sandbox/bundle.h"

#define SESSION_PREFIX "session-"

/* It points into itself, so it must not be copied once it has been begun. */
struct sandbox {
	struct settings settings;
	struct bundle bundle;
	struct container container;
	struct launch_options options;
	struct launch launch; /* its task has the outcome */
	struct capture capture;
	struct artifacts artifacts;
	int out_fd;
	bool applies_changes;
	struct project_result changes;
	/* If set, it is called every second while the command runs. */
	void (*on_tick)(const struct container *c, const struct task *task);
};

/* Cannot fail, so there is always a task to report on. */
void sandbox_begin(struct sandbox *box, struct arena *arena, const struct settings *settings);
void sandbox_close(struct sandbox *box);
#define scoped_sandbox __attribute__((cleanup(sandbox_close)))

/* Works out all that it will have, and checks where its files are to go. */
int sandbox_open(struct sandbox *box, const struct sandbox_request *request, struct error *err);
/* Adds a read-only file, before the command runs. The text is borrowed. */
void sandbox_put(struct sandbox *box, const char *path, const char *text, size_t length);
void sandbox_link(struct sandbox *box, const char *path, const char *target);
/* Makes the container, whose first process then waits to be started. */
int sandbox_create(struct sandbox *box, struct error *err);
/* Makes the container, runs the command to its end, and deletes the container. */
int sandbox_exec(struct sandbox *box, struct error *err);
/* Copies out what the command left, and applies its changes, if the request asked for those. */
int sandbox_get(struct sandbox *box, struct error *err);

/* Whether to have the user's systemd make the cgroup. Only it can let in a command from another login. */
bool sandbox_needs_user_scope(struct arena *arena, bool is_entered_later);
