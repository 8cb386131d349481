#include "linux/channel.h"

#include <sys/socket.h>

#include "base/clock.h"
#include "base/fd.h"

#define ERRAND_TIMEOUT_MS (10 * SECOND_MS)

int channel_open(int *parent_end, int *child_end, struct error *err)
{
	if (make_socket_pair(SOCK_SEQPACKET, parent_end, child_end) < 0)
		return fail_errno(err, "make a socket pair");
	return 0;
}

int channel_send(int channel, enum message_kind kind, int32_t value, int fd, struct error *err)
{
	struct message message = { .kind = kind, .value = value };

	/* The last messages pass the container's seccomp filter, which is likelier to allow write() than
	 * sendmsg(). */
	if ((fd < 0 ? write_all(channel, &message, sizeof(message))
		    : send_with_fd(channel, &message, sizeof(message), fd)) < 0)
		return fail_errno(err, "reach the container's process");
	return 0;
}

void channel_send_error(int channel, const struct error *err)
{
	struct message message = { .kind = MSG_FAILED, .error = *err };

	write_all(channel, &message, sizeof(message));
}

static ssize_t receive(int channel, struct message *message, int *fd)
{
	return fd ? receive_with_fd(channel, message, sizeof(*message), fd)
		  : TEMP_FAILURE_RETRY(read(channel, message, sizeof(*message)));
}

int channel_receive(int channel, struct message *message, int *fd, struct error *err)
{
	ssize_t count = receive(channel, message, fd);

	/* The other side left a message of ours unread. The kernel says so once, ahead of its last words. */
	if (count < 0 && errno == ECONNRESET)
		count = receive(channel, message, fd);
	if (count == 0) {
		*message = (struct message){ .kind = MSG_CLOSED };
		return 0;
	}
	if (count < 0)
		return fail_errno(err, "hear from the container's process");
	if (count != sizeof(*message))
		return fail(err, "the container's process sent %zd bytes, which is no message", count);
	if (message->kind != MSG_FAILED)
		return 0;
	*err = message->error;
	err->text[sizeof(err->text) - 1] = '\0';
	if ((unsigned)err->kind > ERROR_NOT_FOUND)
		err->kind = ERROR_RUNTIME;
	return -1;
}

int channel_expect(int channel, enum message_kind kind, int32_t *value, int *fd, struct error *err)
{
	struct message message;

	if (channel_receive(channel, &message, fd, err) < 0)
		return -1;
	if (message.kind != kind)
		return fail(err, "expected message %d, but got %u", kind, message.kind);
	if (value)
		*value = message.value;
	return 0;
}

int channel_send_errand(int socket_fd, const void *data, size_t length, int fd)
{
	uint64_t deadline = now_ms() + ERRAND_TIMEOUT_MS;

	while (send_with_fd(socket_fd, data, length, fd) < 0)
		if (errno != EAGAIN || !pause_before_retry(deadline))
			return -1;
	return 0;
}

int channel_ask(int socket_fd, char errand, const char *helper, struct error *err)
{
	scoped_fd int near_fd = -1;
	scoped_fd int far_fd = -1;

	if (channel_open(&near_fd, &far_fd, err) < 0)
		return -1;
	if (channel_send_errand(socket_fd, &errand, 1, far_fd) < 0)
		return errno == ECONNREFUSED ? 0 : fail_errno(err, "reach %s", helper);
	release_fd(&far_fd);
	if (!wait_readable(near_fd, now_ms() + ERRAND_TIMEOUT_MS))
		return fail(err, "%s did not answer", helper);
	return channel_receive(near_fd, &(struct message){ 0 }, NULL, err);
}
