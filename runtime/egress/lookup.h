/* The container's name server. It asks no other, so a query carries nothing out. */
#pragma once

#include "egress/gate.h"

/* Answers one query that is waiting on the socket. */
void lookup_serve(struct gate *gate, int fd);
