/* Kernel settings of the container's own namespaces. */
#pragma once

#include "spec/spec.h"

/* The host name, the domain name and `linux.sysctl`. */
int sysctl_apply(int proc_fd, const struct spec *spec, struct error *err);
