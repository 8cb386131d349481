/* A new pseudo-terminal from the container's own devpts. The caller's terminal never goes in. */
#pragma once

#include "spec/process.h"

/* Makes it our controlling terminal and standard streams, and returns its master side. */
int terminal_create(int root_fd, struct console_size size, struct error *err);
/* Binds that terminal on /dev/console. */
int terminal_make_console(int root_fd, struct error *err);
/* A terminal of the host's that changes no byte, and has the size of `model_fd`. Returns its master side. */
int terminal_open_raw(int model_fd, struct error *err);
/* Hands the master side to an engine's console socket. */
int terminal_send(int socket_fd, int master_fd, struct error *err);
