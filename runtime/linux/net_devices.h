/* `linux.netDevices`: interfaces of the host that move into the container's network namespace. */
#pragma once

#include "spec/spec.h"

/* Each arrives up, with its permanent global addresses. `pidfd` is a process in that namespace. */
int net_devices_move(int pidfd, const struct spec *spec, struct error *err);
/* The same for one of our own interfaces, which also keeps its routes through a gateway. */
int net_device_send(const char *name, int namespace_fd, struct error *err);
