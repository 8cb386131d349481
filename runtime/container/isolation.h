/* Whose kernel a container's code talks to, and what follows from that. */
#pragma once

#include "base/text.h"

enum isolation_kind {
	ISOLATION_NAMESPACES,
	ISOLATION_GVISOR
};
extern const struct word isolation_words[];

struct isolation {
	/* How many of the host's processes and threads it takes: for each of the code's, and for itself. */
	int64_t pids_for_each, own_pids;
	const char *exec_refusal; /* NULL if it takes an exec */
	bool shows_calls;	  /* the host's seccomp sees the code's own system calls */
	bool fails_at_oom; /* it survives the loss of no process, and then exits with a status of its own */
};
/* By kind. */
extern const struct isolation isolations[];
