/* What init sets up for the gate, while it still has its capabilities. */
#pragma once

#include "network/protocol.h"

/* Makes the gate's sockets in our network namespace, and sends them on the plan's link. */
int egress_make_sockets(struct arena *arena, const struct egress_plan *plan, struct error *err);
/* Covers /etc/resolv.conf, which may be an image's or an engine's file, with one that names the gate. */
int egress_point_resolver(int root_fd, struct error *err);
