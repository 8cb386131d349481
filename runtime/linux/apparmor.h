#pragma once

#include "base/memory.h"

/* The profile takes effect at the next exec, in children too. An empty name asks for nothing. */
int apparmor_set_on_exec(int proc_fd, const char *profile, struct error *err);

#define APPARMOR_FIX "run `sudo maisbx setup apparmor && sudo systemctl reload apparmor`"
/* Ubuntu's does that to an ordinary user, unless the program has a profile. */
bool apparmor_restricts_user_namespaces(void);
/* If so, names that as the cause of a failure to set up a container. */
void apparmor_explain(struct error *err);
