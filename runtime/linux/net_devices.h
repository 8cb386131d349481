/* `linux.netDevices`: interfaces of the host that move into the container's network namespace. */
#pragma once

#include "spec/spec.h"

/* Each arrives up, with its permanent global addresses. `pidfd` is a process in that namespace. */
int net_devices_move(int pidfd, const struct spec *spec, struct error *err);
