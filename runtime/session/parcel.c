#include "session/parcel.h"

#include <limits.h>
#include <poll.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/signals.h"
#include "base/utf8.h"

#define HEADER_BYTES offsetof(struct parcel, data)
/* The session's code can stop the process at the other end. */
#define SILENCE_MS MINUTE_MS

static int fail_wire(struct wire *wire, const char *text, struct error *err)
{
	wire->has_failed = true;
	return check_interrupts(err) < 0 ? -1 : fail(err, "%s", text);
}

int wire_await(struct wire *wire, int fd, short events, uint64_t deadline, struct error *err)
{
	struct pollfd both[] = { { fd, events }, { wire->interrupt_fd, POLLIN } };

	if (poll(both, ARRAY_SIZE(both), poll_timeout(deadline)) > 0 && !both[1].revents)
		return 0;
	return fail_wire(wire, "the process that copies in the session was held up, as by a SIGSTOP", err);
}

static int await_peer(struct wire *wire, short events, struct error *err)
{
	return wire->is_on_host ? wire_await(wire, wire->fd, events, now_ms() + SILENCE_MS, err) : 0;
}

static bool is_name(const char *text)
{
	return !is_empty(text) && strlen(text) <= NAME_MAX && !strchr(text, '/') && !same(text, "..");
}

int parcel_check(struct parcel *parcel, size_t size, struct error *err)
{
	if (size < HEADER_BYTES || size > HEADER_BYTES + PARCEL_DATA_BYTES || parcel->kind < PARCEL_FILE ||
	    parcel->kind > PARCEL_FAILED)
		return fail(err, "the other side of the copy sent %zu bytes, which are no parcel", size);
	parcel->length = size - HEADER_BYTES;
	memset(parcel->data + parcel->length, 0, 2);
	if (parcel->kind <= PARCEL_LEFT_OUT && !is_name(parcel->data))
		return fail(err, "the other side of the copy sent a path in place of a name");
	return 0;
}

int parcel_receive(struct wire *wire, struct error *err)
{
	struct parcel *parcel = &wire->last;
	ssize_t size;

	if (await_peer(wire, POLLIN, err) < 0)
		return -1;
	/* The kernel says once that the other side left parcels unread, ahead of its last words. */
	do
		size = recv(wire->fd, parcel, HEADER_BYTES + PARCEL_DATA_BYTES, MSG_TRUNC);
	while (size < 0 && errno == ECONNRESET);
	if (size <= 0)
		return fail_wire(wire, "the process that copies in the session was killed", err);
	if (parcel_check(parcel, (size_t)size, err) < 0) {
		wire->has_failed = true;
		return -1;
	}
	if (parcel->kind != PARCEL_FAILED)
		return 0;
	fail(err, "%s", parcel->data);
	err->errnum = (int)parcel->value;
	return -1;
}

int parcel_send(struct wire *wire, enum parcel_kind kind, uint32_t value, const void *data, size_t length,
		struct error *err)
{
	uint32_t header[] = { kind, value };
	struct iovec parts[] = { { header, sizeof(header) }, { (void *)data, length } };

	if (await_peer(wire, POLLOUT, err) < 0)
		return -1;
	if (sendmsg(wire->fd, &(struct msghdr){ .msg_iov = parts, .msg_iovlen = 2 }, MSG_NOSIGNAL) >= 0)
		return 0;
	if (errno != EPIPE && errno != ECONNRESET)
		return fail_errno(err, "send to the other side of the copy");
	/* It has gone, and may have said why. */
	return parcel_receive(wire, err) < 0 ? -1
					     : fail_wire(wire, "the other side of the copy ended early", err);
}

void parcel_send_error(struct wire *wire, const struct error *cause)
{
	parcel_send(wire, PARCEL_FAILED, (uint32_t)cause->errnum, cause->text, strlen(cause->text),
		    &(struct error){ 0 });
}

void wire_count(struct wire *wire, const void *bytes, size_t length)
{
	wire->bytes += length;
	if (wire->digester)
		digester_add(wire->digester, bytes, length);
}

void wire_leave_out(struct wire *wire, const char *path, const char *reason)
{
	*list_add(wire->arena, &wire->left_out) =
		printable(wire->arena, arena_format(wire->arena, "%s: %s", path, reason));
}
