/* The gate's calls on its privileged parent, network/keeper.c. Any thread may make them. */
#pragma once

#include <unistd.h>

#include "network/protocol.h"

#define KEEPER_FD STDIN_FILENO

/* Waits until the report is in the audit log. */
int keeper_record(const struct egress_report *report, struct error *err);
int keeper_read_secret(struct arena *arena, const char *credential, const char **secret, struct error *err);
