/* What a child may ask of its parent, which still has the host's rights. No request is taken on trust. */
#pragma once

#include "launch/launch.h"

/* Serves the child's requests until it sends `kind`. `fd` may be NULL. */
int launch_await(struct launch *l, enum message_kind kind, int *fd, struct error *err);
/* If the child has gone, this fails with the reason. */
int launch_tell(struct launch *l, enum message_kind kind, int32_t value, struct error *err);
/* Passes on the master side of its terminal, to the console socket or to our own copying. */
int launch_take_terminal(struct launch *l, int32_t value, int *fd, struct error *err);
