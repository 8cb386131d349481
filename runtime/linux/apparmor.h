#pragma once

#include "base/error.h"

/* The profile takes effect at the next exec, in children too. An empty name asks for nothing. */
int apparmor_set_on_exec(int proc_fd, const char *profile, struct error *err);
