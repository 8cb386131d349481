/* SELinux labels. An empty label asks for nothing. */
#pragma once

#include "base/memory.h"

/* Fails, naming `field`, if there is a label and the host has no policy to give it a meaning. */
int selinux_require(const char *field, const char *label, struct error *err);
/* The label takes effect at the next exec, in children too. */
int selinux_set_on_exec(int proc_fd, const char *label, struct error *err);
/* The label of the keyrings that we make from now on. */
int selinux_set_for_keys(int proc_fd, const char *label, struct error *err);
/* For the top of a filesystem that takes no such option. */
int selinux_label_directory(int dir_fd, const char *label, struct error *err);
