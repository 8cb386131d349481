#pragma once

#include "egress/client.h"

/* Copies bytes both ways, the unused ones first, until both sides have ended or one has failed. */
int tunnel(struct client *client, struct error *err);
