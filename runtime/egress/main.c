/*
 * The gate: all that a container with an allow-list can reach. docs/network.md describes it.
 *
 * usage: maisbx-egress PLAN [POLICY]
 * Standard input is the link that brings the container's sockets and leads to the keeper. Standard output
 * takes one message: MSG_READY, or why not.
 */
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/fd.h"
#include "base/log.h"
#include "base/signals.h"
#include "egress/confine.h"
#include "egress/hello.h"
#include "egress/keeper.h"
#include "egress/lookup.h"
#include "egress/serve.h"
#include "egress/stream.h"
#include "linux/channel.h"
#include "policy/policy.h"

/* The keeper's link, then the DNS socket, then the listeners. */
struct sockets LIST(struct pollfd);

enum {
	LINK_INDEX,
	DNS_INDEX
};

static const char *either_variable(const char *lower, const char *upper)
{
	return is_empty(getenv(lower)) ? getenv(upper) : getenv(lower);
}

static int find_proxy(struct arena *arena, const struct gate *gate, const char *lower, const char *upper,
		      struct url **proxy, struct error *err)
{
	const char *text = gate->network.proxy ? gate->network.proxy : either_variable(lower, upper);

	if (is_empty(text) || same(text, NO_PROXY_WORD))
		return 0;
	*proxy = arena_alloc(arena, sizeof(**proxy));
	return parse_proxy(arena, text, *proxy, err) < 0 ? fail_while(err, "the variable %s", lower) : 0;
}

static int set_network(struct arena *arena, struct gate *gate, const struct policy *policy, struct error *err)
{
	struct network_policy *network = &gate->network;
	const char *no_proxy = either_variable("no_proxy", "NO_PROXY");

	*network = policy->network;
	network->max_connections =
		network->max_connections ? network->max_connections : DEFAULT_MAX_CONNECTIONS;
	network->max_open = network->max_open ? network->max_open : DEFAULT_MAX_OPEN;
	network->max_sent = network->max_sent ? network->max_sent : DEFAULT_MAX_SENT;
	if (!network->proxy && network->no_proxy.count == 0 && no_proxy)
		network->no_proxy = split(arena, no_proxy, ", ");
	if (find_proxy(arena, gate, "http_proxy", "HTTP_PROXY", &gate->http_proxy, err) < 0)
		return -1;
	return find_proxy(arena, gate, "https_proxy", "HTTPS_PROXY", &gate->https_proxy, err);
}

static int set_up(struct arena *arena, struct gate *gate, char **args, struct error *err)
{
	const struct policy *policy;
	struct egress_plan plan;

	if (egress_plan_read(arena, AT_FDCWD, args[1], &plan, err) < 0 ||
	    egress_plan_rules(arena, &plan, &gate->rules, err) < 0 ||
	    policy_load(arena, args[2], &policy, err) < 0 || set_network(arena, gate, policy, err) < 0)
		return -1;
	for_each(name, plan.credentials) {
		struct secret *secret = list_add(arena, &gate->secrets);

		secret->credential = credential_find(policy->credentials, *name);
		if (!(secret->tls = tls_client_context(secret->credential->ca_file, err)))
			return fail_while(err, "the credential %s", *name);
	}
	return (gate->hello_context = hello_context_new()) ? 0 : fail(err, "set up OpenSSL");
}

static int receive_sockets(struct arena *arena, struct sockets *sockets, struct error *err)
{
	struct fds fds = { 0 };

	*list_add(arena, sockets) = (struct pollfd){ .fd = KEEPER_FD, .events = POLLIN };
	if (egress_receive_sockets(arena, KEEPER_FD, &fds, err) < 0)
		return -1;
	for_each(fd, fds)
		*list_add(arena, sockets) = (struct pollfd){ .fd = *fd, .events = POLLIN };
	return 0;
}

static void prepare_process(void)
{
	struct rlimit files;

	signal(SIGPIPE, SIG_IGN);
	if (getrlimit(RLIMIT_NOFILE, &files) == 0)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
}

/* What connected during a pause must be taken before its end. */
static void take_backlogs(struct gate *gate, struct sockets sockets)
{
	for (size_t index = DNS_INDEX + 1; index < sockets.count; index++)
		for (int taken = 0; taken <= SOMAXCONN && wait_readable(sockets.items[index].fd, 0); taken++)
			serve_next(gate, sockets.items[index].fd);
}

/* Returns false once the keeper has gone. */
static bool obey_keeper(struct gate *gate, struct sockets sockets)
{
	scoped_fd int answer_fd = -1;
	bool pauses, is_paused = gate->era % 2;

	if (receive_with_fd(KEEPER_FD, &pauses, sizeof(pauses), &answer_fd) != sizeof(pauses))
		return false;
	if (is_paused && !pauses)
		take_backlogs(gate, sockets);
	gate->era += pauses != is_paused;
	channel_say(answer_fd, MSG_READY, &(struct error){ 0 });
	return true;
}

static void serve_all(struct gate *gate, struct sockets sockets)
{
	while (TEMP_FAILURE_RETRY(poll(sockets.items, sockets.count, -1)) > 0 &&
	       (!sockets.items[LINK_INDEX].revents || obey_keeper(gate, sockets))) {
		if (sockets.items[DNS_INDEX].revents)
			lookup_serve(gate, sockets.items[DNS_INDEX].fd);
		for (size_t index = DNS_INDEX + 1; index < sockets.count; index++)
			if (sockets.items[index].revents)
				serve_next(gate, sockets.items[index].fd);
	}
}

int main(int argc, char **argv)
{
	struct arena arena = { 0 };
	struct gate gate = { 0 };
	struct sockets sockets = { 0 };
	struct error err;

	if (argc < 2 || argv[1][0] != '/') {
		tell_user(EGRESS_PROGRAM " is started by maisbx, for a container with an allow-list");
		return 2;
	}
	reset_signals();
	prepare_process();
	if (set_up(&arena, &gate, argv, &err) < 0 || receive_sockets(&arena, &sockets, &err) < 0 ||
	    confine(&err) < 0)
		channel_send_error(STDOUT_FILENO, &err);
	else if (channel_say(STDOUT_FILENO, MSG_READY, &err) == 0)
		serve_all(&gate, sockets);
	/* Not exit(), whose handlers would free what the other threads are using. */
	_exit(1);
}
