/* A judge is a child of the porter. It has the code of one start scanned, acts on the verdict, and answers.
 */
#pragma once

#include <stdatomic.h>

#include "porter/start.h"
#include "task/task.h"

#define REMEMBERED_REFUSALS 64

/* What a container's judges share. */
struct court {
	struct container *container;
	int turns_fd; /* a lock on one of its bytes is a turn, to scan or to wait for input */
	struct {
		_Atomic uint64_t plain_records, other_records;
		_Atomic uint64_t refusals[REMEMBERED_REFUSALS]; /* a mark of each caller's last, by its pid */
	} * memory;
};

/* Returns -1 and sets errno. */
int court_open(struct court *court, struct container *c);
/* `task` is the one that the caller belongs to. */
void judge_start(const struct court *court, struct task *task, const struct start *start);
