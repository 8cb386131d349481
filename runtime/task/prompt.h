/*
 * An engine's container whose first command is an interpreter's prompt. While nobody types it is only idle,
 * and runs at its level. So the relay stands between it and its input, or its terminal. The first byte is
 * code that was not scanned: the level's answer to that applies before the byte is passed on.
 */
#pragma once

#include "task/task.h"

/* Keeps the container's terminal, and leaves in its place a new one for the engine. */
int prompt_interpose_terminal(struct task *task, int *master_fd, struct error *err);

/* The rest is for the relay. This makes the engine's terminal its own. Leaves an fd that tells of resizing.
 */
int prompt_take_terminal(struct task *task, int *resize_fd, struct error *err);
/* Returns whether the input may pass. If not, the container is being stopped. */
bool prompt_judge_input(struct container *c, struct task *task);
