#include "network/protocol.h"

static const struct field plan_fields[] = {
	REQUIRED(egress_plan, "version", version, AS_RANGE(uint32_t, 1, EGRESS_PLAN_VERSION)),
	FIELD(egress_plan, "hosts", hosts, AS_STRINGS),
	FIELD(egress_plan, "credentials", credentials, AS_STRINGS),
	FIELD(egress_plan, "variables", variables, AS_STRINGS),
	FIELD(egress_plan, "defaults", defaults, AS_STRINGS),
	{ 0 },
};

const struct schema egress_plan_schema = OBJECT_SCHEMA(struct egress_plan, plan_fields, NULL);

static const struct field report_fields[] = {
	REQUIRED(egress_report, "action", action, AS_STRING),
	FIELD(egress_report, "decision", decision, AS_STRING),
	FIELD(egress_report, "host", host, AS_STRING),
	FIELD(egress_report, "port", port, AS_RANGE(uint32_t, 0, UINT16_MAX)),
	FIELD(egress_report, "address", address, AS_STRING),
	FIELD(egress_report, "credential", credential, AS_STRING),
	FIELD(egress_report, "reason", reason, AS_STRING),
	FIELD(egress_report, "denied", denied, AS_STRINGS),
	{ 0 },
};

const struct schema egress_report_schema = OBJECT_SCHEMA(struct egress_report, report_fields, NULL);

int egress_plan_read(struct arena *arena, int dir_fd, const char *path, struct egress_plan *plan,
		     struct error *err)
{
	struct json *node;

	*plan = (struct egress_plan){ .near_fd = -1, .gate_fd = -1 };
	if (json_parse_file(arena, dir_fd, path, NULL, &node, err) < 0 ||
	    schema_decode(&egress_plan_schema, node, plan, err) < 0)
		return fail_while(err, "the container's network plan");
	return 0;
}

int egress_plan_rules(struct arena *arena, const struct egress_plan *plan, struct allow_list *rules,
		      struct error *err)
{
	for_each(entry, plan->hosts)
		if (allow_parse(arena, *entry, list_add(arena, rules), err) < 0)
			return fail_while(err, "allow %s", *entry);
	return 0;
}

union batch {
	struct cmsghdr header;
	char space[CMSG_SPACE(SOCKETS_IN_BATCH * sizeof(int))];
};

int egress_send_sockets(int link_fd, struct fds *batch, struct error *err)
{
	size_t size = batch->count * sizeof(int);
	union batch control = { .space = "" };
	struct msghdr message = { .msg_iov = &(struct iovec){ "", 1 }, .msg_iovlen = 1 };

	if (size > 0) {
		control.header.cmsg_len = CMSG_LEN(size);
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		memcpy(control.space + CMSG_LEN(0), batch->items, size);
		message.msg_control = &control;
		message.msg_controllen = CMSG_SPACE(size);
	}
	ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(link_fd, &message, MSG_NOSIGNAL));

	for_each(fd, *batch)
		release_fd(fd);
	*batch = (struct fds){ 0 };
	return sent < 0 ? fail_errno(err, "pass the sockets to the gate") : 0;
}

int egress_receive_sockets(struct arena *arena, int link_fd, struct fds *sockets, struct error *err)
{
	for (;;) {
		union batch control = { .space = "" };
		struct msghdr message = { .msg_iov = &(struct iovec){ &(char){ 0 }, 1 },
					  .msg_iovlen = 1,
					  .msg_control = &control,
					  .msg_controllen = sizeof(control) };

		if (TEMP_FAILURE_RETRY(recvmsg(link_fd, &message, MSG_CMSG_CLOEXEC)) != 1)
			return fail_errno(err, "receive the container's sockets");
		if (message.msg_flags & MSG_CTRUNC)
			return fail(
				err,
				"it may not open a socket for each port: raise `ulimit -Hn`, or allow fewer ports");
		if (message.msg_controllen == 0)
			return 0;
		for (size_t at = CMSG_LEN(0); at < control.header.cmsg_len; at += sizeof(int))
			memcpy(list_add(arena, sockets), control.space + at, sizeof(int));
	}
}
