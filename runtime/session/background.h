/* A command's work that begins in its caller's sight, and goes on after the command has returned. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/*
 * Like fork(). The child gets `channel`, and is interrupted if we die. We return only once it has called
 * background_go(), has sent an error on `channel`, or has ended. `status` is then 0, or its exit status.
 */
pid_t background_fork(int *channel, int *status, struct error *err);
/* In the child: leaves the caller's streams, directory and signals. */
void background_go(int *channel, const char *name);
