/* From an accepted connection to its end. */
#pragma once

#include "egress/gate.h"

/* Accepts one connection that is waiting, and gives it a thread. */
void serve_next(struct gate *gate, int listener_fd);
