#include "container/isolation.h"

const struct word isolation_words[] = { { "namespaces", ISOLATION_NAMESPACES },
					{ "gvisor", ISOLATION_GVISOR },
					{ 0 } };

const struct isolation isolations[] = {
	[ISOLATION_NAMESPACES] = {
		.pids_for_each = 1,
		.own_pids = 1, /* the reaper */
		.shows_calls = true,
	},
	[ISOLATION_GVISOR] = {
		/* Its kernel has threads of its own, and a stub and a tracer for each task. */
		.pids_for_each = 4,
		.own_pids = 128,
		/* The process would be born beside runsc, on the host's kernel. */
		.exec_refusal = "a sandbox under gVisor takes no exec: start another with `maisbx sandbox --isolation gvisor`",
		.fails_at_oom = true,
	},
};
