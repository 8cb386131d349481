/* Telling CRIU about a container. What comes from outside it has runc's names, so images pass between us. */
#pragma once

#include "criu/job.h"
#include "linux/namespaces.h"

int request_dump(struct criu_job *job, struct error *err);
/* Comes before CRIU is started, which must inherit the fds of the `joined` namespaces. */
int request_restore(struct criu_job *job, const struct namespaces *joined, struct error *err);
/* The rest of that, once CRIU is in the container's cgroup. */
void request_placement(struct criu_job *job);
