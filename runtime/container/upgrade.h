/* Containers that an earlier release started, and that may still have its processes beside them. */
#pragma once

#include "container/state.h"

/* Fills in what that release did not save, or saved in another way. `dir_fd` is the container's directory. */
void upgrade_state(const struct json *saved, int dir_fd, struct state *state);
/* Tells its supervisor, if that is one of those, that the container has become a session. */
int upgrade_tell_supervisor(int dir_fd, const struct state *state, struct error *err);
