/* A short job on a second thread, for a slow system call that the caller need not yet wait for. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

struct meanwhile {
	pthread_t thread;
	bool is_running;
};

/* The job takes no signal. It may never run, so the caller needs another way to get it done. */
void meanwhile_start(struct meanwhile *job, void *(*work)(void *context), void *context);
/* Must come before a clone that bypasses the C library, whose locks the job could hold. */
void meanwhile_await(struct meanwhile *job);
