/*
 * The process that makes a session, and is to it what `maisbx sandbox` is to a sandbox. It holds the
 * session's share of the host, sleeps until the session is to end, and then deletes it. No command passes
 * through it.
 */
#pragma once

#include "sandbox/sandbox.h"
#include "session/session.h"

#define STEWARD_NAME "maisbx-session"

struct session_request {
	struct sandbox_request sandbox;
	const char *name;
	uint64_t idle_ms;
	uint32_t owner; /* a process whose end is the session's; 0 for none */
};

/* It must not be copied once it has been begun. */
struct steward {
	struct sandbox box;
	struct session_info info;
	int use_fd, owner_fd;
};

void steward_begin(struct steward *s, struct arena *arena, const struct settings *settings);
void steward_close(struct steward *s);
#define scoped_steward __attribute__((cleanup(steward_close)))

/* Once this has succeeded, commands can attach, and one of the next two must follow. */
int steward_open(struct steward *s, const struct session_request *request, struct error *err);
/* Returns once the session has ended and is deleted. */
int steward_attend(struct steward *s, struct error *err);
int steward_abandon(struct steward *s, struct error *cause);
