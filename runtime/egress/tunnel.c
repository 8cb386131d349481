#include "egress/tunnel.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

struct flow {
	struct stream *from, *to;
	bool has_ended;
};

static struct pollfd next_event(const struct flow *flow)
{
	if (stream_unused(flow->from) > 0)
		return (struct pollfd){ .fd = flow->to->fd, .events = POLLOUT };
	return (struct pollfd){ .fd = flow->has_ended ? -1 : flow->from->fd, .events = POLLIN };
}

/* Returns how much it read, or -1 when a side has failed. */
static ssize_t advance(struct flow *flow)
{
	struct stream *from = flow->from;
	bool reads = stream_unused(from) == 0;
	ssize_t count = reads ? stream_fill(from)
			      : write(flow->to->fd, from->data + from->start, stream_unused(from));

	if (count < 0)
		return errno == EAGAIN ? 0 : -1;
	if (!reads)
		from->start += (size_t)count;
	else if ((flow->has_ended = count == 0))
		shutdown(flow->to->fd, SHUT_WR);
	return reads ? count : 0;
}

/* What comes in is not counted, so it can be passed on without another poll. */
static ssize_t download(struct flow *flow)
{
	ssize_t count = advance(flow);

	return count > 0 ? advance(flow) : count;
}

int tunnel(struct client *client, struct error *err)
{
	struct flow out = { &client->own, &client->server }, in = { &client->server, &client->own };
	ssize_t leaving = (ssize_t)stream_unused(&client->own);

	fcntl(client->own.fd, F_SETFL, O_NONBLOCK);
	fcntl(client->server.fd, F_SETFL, O_NONBLOCK);
	while (!out.has_ended || !in.has_ended) {
		struct pollfd events[] = { next_event(&out), next_event(&in) };

		if (leaving > 0 && client_spend(client, (size_t)leaving, err) < 0)
			return -1;
		client->language = SPEAKS_NOTHING;
		/* Keep-alives find a dead peer, but not one that leaves its half open for ever. */
		if (poll(events, ARRAY_SIZE(events),
			 out.has_ended || in.has_ended ? (int)IDLE_TIMEOUT_MS : -1) <= 0 ||
		    (events[1].revents && download(&in) < 0))
			break;
		/* A server that takes no more may still have something to say. */
		if ((leaving = events[0].revents ? advance(&out) : 0) < 0) {
			out.has_ended = true;
			client->own.start = client->own.end;
			shutdown(client->server.fd, SHUT_WR);
		}
	}
	return 0;
}
