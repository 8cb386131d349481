/* Runs another program to its end, with given input, and collects what it prints. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"
#include "base/signals.h"

struct subprocess {
	const char *path;
	const char *const *args;
	const char *const *env; /* NULL to inherit ours */
	const char *directory;	/* NULL to inherit ours */
	struct buffer input;	/* borrowed */
	uint64_t timeout_ms;	/* 0 for none */
	bool is_interruptible;	/* it is killed as soon as check_interrupts() would fail */
	/* Runs in the child just before the exec. */
	int (*prepare)(const void *context, struct error *err);
	const void *context;

	struct exit_status status;
	struct buffer output, errors;
};

void subprocess_free(struct subprocess *run);
#define scoped_subprocess __attribute__((cleanup(subprocess_free)))

/* Fails if the program cannot be started or outlasts its timeout. Its exit status is not judged. */
int subprocess_run(struct subprocess *run, struct error *err);
/* Also fails unless it exits with 0, quoting the end of what it printed. */
int subprocess_check(struct subprocess *run, struct error *err);
/* That error, for a caller that judges the status itself. */
int subprocess_blame(const struct subprocess *run, struct error *err);

#define DEFAULT_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

/* Looks in the absolute directories of our PATH, then of the default one. NULL if it is in none. */
const char *find_program(struct arena *arena, const char *name);
