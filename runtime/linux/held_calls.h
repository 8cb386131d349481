/* System calls that a seccomp filter holds until a process outside has answered them. */
#pragma once

#include <linux/seccomp.h>

#include "linux/seccomp.h"

struct held_call {
	uint32_t number;
	/* With `bits`, it is held only if this argument has one of them. */
	uint32_t argument, bits;
	uint32_t otherwise; /* a SECCOMP_RET_* action, for where nobody can hold it */
};
struct held_calls LIST(struct held_call);

/* For the native architecture. It lets every other call through. */
struct seccomp_filter held_calls_filter(struct arena *arena, struct held_calls calls);

/* Fails if the caller has gone since the listener became readable. */
int held_call_receive(int listener, struct seccomp_notif *call);
/* Whether it still waits, so that what was opened by its pid is really its own. */
bool held_call_is_waiting(int listener, const struct seccomp_notif *call);
/* A copy of one of the caller's fds. */
int held_call_copy_fd(int listener, const struct seccomp_notif *call, int number);
/* The kernel carries it out after all. Its arguments may have changed by then. */
void held_call_let_through(int listener, const struct seccomp_notif *call);
/* It returns 0 or fails with `errnum`, and the kernel does nothing. */
void held_call_answer(int listener, const struct seccomp_notif *call, int errnum);
