/* A command that waits for its task: `run`, `exec` and `sandbox`, unless they detach. */
#pragma once

#include "base/meanwhile.h"
#include "task/task.h"

struct foreground {
	int signal_fd, notify_fd, mounts_fd;
	struct meanwhile unmounting;
	/* If set, these are called once the task runs, and then every second. */
	void (*on_start)(void *context), (*on_tick)(void *context);
	void *context;
};
#define NO_FOREGROUND \
	{ \
		.signal_fd = -1, .notify_fd = -1, .mounts_fd = -1 \
	}

void foreground_close(struct foreground *f);
/* The last user of a mount namespace takes it down. If that is the process, we learn of its end later. */
void foreground_hold_mounts(struct foreground *f, const struct task *task);
/*
 * Copies the streams and passes on signals until the process ends, then records its outcome. A reaper reports
 * on `channel`. Fails only if some of the output could not be written.
 */
int foreground_attend(struct foreground *f, struct container *c, struct task *task, int channel,
		      struct error *err);
