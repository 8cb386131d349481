/*
 * An engine's container whose first command is an interpreter's prompt. While nobody types it is only idle,
 * and runs at its level. So the relay stands between it and its input, or its terminal. The first byte is
 * code that was not scanned: the level's answer to that applies before the byte is passed on.
 */
#pragma once

#include "container/launch.h"

/* Sets `l->holds_input`. Comes before the streams are made. */
void prompt_plan(struct launch *l);
/* Keeps the container's terminal, and leaves in its place a new one for the engine. */
int prompt_interpose_terminal(struct launch *l, int *master_fd, struct error *err);

/* The rest is for the relay. This makes the engine's terminal its own. Leaves an fd that tells of resizing.
 */
int prompt_take_terminal(struct launch *l, int *resize_fd, struct error *err);
/* Returns whether the input may pass. If not, the container is being stopped. */
bool prompt_judge_input(struct launch *l);
