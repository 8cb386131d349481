#include "network/egress.h"

#include <poll.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/utf8.h"
#include "linux/channel.h"
#include "network/keeper.h"
#include "network/sockets.h"
#include "policy/policy.h"

#define CLOSE_TIMEOUT_MS 10000

int egress_prepare(struct container *c, struct error *err)
{
	scoped_buffer struct buffer text = { 0 };

	if (egress_plan(c, err) < 0)
		return -1;
	if (!c->egress)
		return 0;
	schema_print(&egress_plan_schema, c->egress, &text);
	if (create_file(c->dir_fd, EGRESS_PLAN_FILE, 0600, text.data, text.length) < 0)
		return fail_errno(err, "save the container's network plan");
	return channel_open(&c->egress->near_fd, &c->egress->gate_fd, err);
}

int egress_restore(struct container *c, struct error *err)
{
	c->egress = NULL;
	if (c->state.demoted || !file_exists(c->dir_fd, EGRESS_PLAN_FILE))
		return 0;
	c->egress = arena_alloc(c->arena, sizeof(*c->egress));
	return egress_plan_read(c->arena, c->dir_fd, EGRESS_PLAN_FILE, c->egress, err);
}

/* Of two entries with one name, the last wins. */
static void add_variables(struct arena *arena, const struct egress_plan *plan, struct process *process)
{
	const struct strings layers[] = { plan->defaults, process->env, plan->variables };

	process->env = (struct strings){ 0 };
	for_each_row(layer, layers)
		for_each(entry, *layer)
			*list_add(arena, &process->env) = *entry;
}

/* Whether or not the credential is this container's: the code can bring about its own demotion. */
static void withhold_secrets(const struct container *c, struct process *process)
{
	for_each(credential, c->policy->credentials) {
		if (!credential->env || !is_sandbox(&c->level))
			continue;
		const char *start = arena_format(c->arena, "%s=", credential->env);

		for_each(entry, process->env)
			if (after_prefix(*entry, start))
				*entry = arena_format(c->arena, "%s" EGRESS_PLACEHOLDER, start);
	}
}

int egress_add_variables(struct container *c, struct process *process, struct error *err)
{
	withhold_secrets(c, process);
	if (egress_restore(c, err) < 0)
		return -1;
	if (c->egress)
		add_variables(c->arena, c->egress, process);
	return 0;
}

/* These clients bring their own authorities, and would not know a company's mirror or proxy. */
static void share_trust_store(struct arena *arena, struct egress_plan *plan, int root_fd)
{
	const char *const stores[] = { "/etc/ssl/certs/ca-certificates.crt",
				       "/etc/pki/tls/certs/ca-bundle.crt" };
	const char *const variables[] = { "PIP_CERT", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS" };

	for_each_row(store, stores) {
		scoped_fd int fd = open_in_root(root_fd, *store, O_PATH);

		if (fd >= 0)
			for_each_row(variable, variables)
				*list_add(arena, &plan->defaults) =
					arena_format(arena, "%s=%s", *variable, *store);
	}
}

int egress_enter(struct container *c, int root_fd, struct error *err)
{
	withhold_secrets(c, c->spec->process);
	if (!c->egress || c->state.demoted)
		return 0;
	if (egress_make_sockets(c->arena, c->egress, err) < 0 || egress_point_resolver(root_fd, err) < 0)
		return fail_while(err, "set up the allow-list");
	if (!has_engine(c))
		share_trust_store(c->arena, c->egress, root_fd);
	add_variables(c->arena, c->egress, c->spec->process);
	return 0;
}

int egress_start(struct container *c, int init_pidfd, struct error *err)
{
	return keeper_start(c, init_pidfd, err) < 0 ? fail_while(err, "start the network gate") : 0;
}

int egress_close(const struct container *c, struct error *err)
{
	scoped_fd int fd = openat(c->dir_fd, EGRESS_FIFO, O_WRONLY | O_NONBLOCK | O_CLOEXEC);

	/* There never was a keeper, or it has gone. */
	if (fd < 0 || write_all(fd, "", 1) < 0)
		return errno == ENOENT || errno == ENXIO || errno == EPIPE
			       ? 0
			       : fail_errno(err, "close the network");
	/* The writing side of a FIFO reports an error once its reader has let go. */
	if (TEMP_FAILURE_RETRY(poll(&(struct pollfd){ .fd = fd }, 1, CLOSE_TIMEOUT_MS)) <= 0)
		return fail(err, "close the network: the gate is still running");
	return 0;
}

int egress_review_pause(const struct container *c, struct error *err)
{
	scoped_fd int fd = connect_unix(container_socket_path(c, EGRESS_SOCKET), SOCK_DGRAM | SOCK_NONBLOCK);

	/* There never was a keeper, or it has gone, and the gate with it. */
	if (fd < 0)
		return errno == ENOENT || errno == ECONNREFUSED ? 0
								: fail_errno(err, "reach the gate's keeper");
	return channel_ask(fd, 0, "the gate", err);
}

uint64_t egress_mark_refusals(const struct container *c)
{
	struct stat info;

	return fstatat(c->dir_fd, EGRESS_REFUSALS_FILE, &info, 0) < 0 ? 0 : (uint64_t)info.st_size;
}

void egress_list_refusals(const struct container *c, uint64_t mark, struct strings *denied,
			  struct strings *reasons)
{
	scoped_buffer struct buffer text = { 0 };
	struct error ignored;

	if (read_file(c->dir_fd, EGRESS_REFUSALS_FILE, 16 * MIB, &text) < 0 || text.length <= mark)
		return;
	struct strings lines = split(c->arena, text.data + mark, "\n");

	for_each(line, lines) {
		struct egress_report report = { 0 };

		if (schema_parse(c->arena, &egress_report_schema, *line, strlen(*line), &report, &ignored) <
		    0)
			continue;
		add_once(c->arena, reasons, report.reason ? printable(c->arena, report.reason) : NULL);
		for_each(entry, report.denied)
			add_once(c->arena, denied, *entry);
	}
}
