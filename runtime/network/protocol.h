/* What the runtime and the gate both know: the plan, the addresses, and the gate's messages. */
#pragma once

#include "base/fd.h"
#include "base/schema.h"
#include "policy/allow.h"

#define EGRESS_PROGRAM "maisbx-egress"
#define EGRESS_PLAN_VERSION 1
#define EGRESS_PLACEHOLDER "maisbx-placeholder"

/* Inside the container. The proxy and each credential have an address of their own, at the one port. */
#define PROXY_ADDRESS 0x7f4d0001U	     /* 127.77.0.1 */
#define FIRST_CREDENTIAL_ADDRESS 0x7f4d0101U /* 127.77.1.1 */
#define FIRST_NAME_ADDRESS 0x7f4e0001U	     /* 127.78.0.1 */
#define GATE_PORT 3128

struct egress_plan {
	uint32_t version;
	struct strings hosts;	    /* the allow-list, with `pip` and `npm` expanded */
	struct strings credentials; /* by their names in the policy */
	struct strings variables;   /* NAME=VALUE, for each process */
	struct strings defaults;    /* the same, for a process that does not set them */

	/*
	 * Not saved: the two ends of the gate's link. First init sends its sockets on the near one. Then it
	 * is the keeper's.
	 */
	int near_fd, gate_fd;
};

extern const struct schema egress_plan_schema;

int egress_plan_read(struct arena *arena, int dir_fd, const char *path, struct egress_plan *plan,
		     struct error *err);
int egress_plan_rules(struct arena *arena, const struct egress_plan *plan, struct allow_list *rules,
		      struct error *err);

/* The DNS socket and then each listener, in batches: nobody reads until init is ready, and the link holds
 * only some 200 messages. An empty batch is the last. */
#define SOCKETS_IN_BATCH 64
/* Closes them, and leaves the batch empty. */
int egress_send_sockets(int link_fd, struct fds *batch, struct error *err);
int egress_receive_sockets(struct arena *arena, int link_fd, struct fds *sockets, struct error *err);

/* The gate sends this as JSON, with a socket attached for the answer. */
struct egress_report {
	const char *action; /* "lookup", "connect", or "secret", which asks for the credential's */
	const char *decision, *reason;
	const char *host, *address, *credential;
	uint32_t port;
	struct strings denied;
};

extern const struct schema egress_report_schema;

/* The keeper sends the gate one bool, whether to pause, with a socket on which the gate then says MSG_READY.
 */
#define DENIED_IN_PAUSE "network:restricted"
#define PAUSE_REASON \
	"the network is closed while a command that the scan restricted runs: connect again once that has ended"

#define MAX_REPORT_BYTES 4096
#define MAX_SECRET_BYTES 8192

struct egress_answer {
	bool is_granted;
	char text[MAX_SECRET_BYTES + 1]; /* the secret, or why the answer is no */
};
