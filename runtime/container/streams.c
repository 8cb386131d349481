#include "container/streams.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include "base/fd.h"
#include "base/signals.h"

/* More than a pipe can be made to hold without privilege. */
#define MAX_DRAINED_BYTES (2 * MIB)

void capture_free(struct capture *capture)
{
	buffer_free(&capture->text[0]);
	buffer_free(&capture->text[1]);
}

void streams_close_theirs(struct streams *streams)
{
	for (int stream = 0; stream < 3; stream++)
		release_fd(&streams->theirs[stream]);
}

void streams_close(struct streams *streams)
{
	streams_close_theirs(streams);
	for (int stream = 0; stream < 3; stream++)
		release_fd(&streams->ours[stream]);
	if (streams->is_raw)
		tcsetattr(STDIN_FILENO, TCSADRAIN, &streams->cooked);
	streams->is_raw = false;
}

int streams_make_pipes(struct streams *streams, struct error *err)
{
	for (int stream = 0; stream < 3; stream++) {
		int *ours = &streams->ours[stream], *theirs = &streams->theirs[stream];

		/* The mode lets any user of any namespace reopen /dev/stdout. */
		if ((stream == STDIN_FILENO ? make_pipe(theirs, ours) : make_pipe(ours, theirs)) < 0 ||
		    fcntl(*ours, F_SETFL, O_NONBLOCK) < 0 || fchmod(*ours, 0666) < 0)
			return fail_errno(err, "make a pipe for fd %d", stream);
	}
	return 0;
}

int streams_attach(const struct streams *streams, struct error *err)
{
	for (int stream = 0; stream < 3; stream++)
		if (streams->theirs[stream] >= 0 && dup2(streams->theirs[stream], stream) < 0)
			return fail_errno(err, "redirect fd %d", stream);
	return 0;
}

void streams_follow_resize(const struct streams *streams)
{
	struct winsize size;

	if (ioctl(STDIN_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0)
		ioctl(streams->ours[STDOUT_FILENO], TIOCSWINSZ, &size);
}

int streams_adopt_terminal(struct streams *streams, int master_fd, struct error *err)
{
	streams->is_terminal = true;
	streams->ours[STDOUT_FILENO] = master_fd;
	streams->ours[STDIN_FILENO] = fcntl(master_fd, F_DUPFD_CLOEXEC, 0);
	if (streams->ours[STDIN_FILENO] < 0 || fcntl(master_fd, F_SETFL, O_NONBLOCK) < 0)
		return fail_errno(err, "take the container's terminal");
	streams_follow_resize(streams);
	if (tcgetattr(STDIN_FILENO, &streams->cooked) == 0) {
		struct termios raw = streams->cooked;

		cfmakeraw(&raw);
		streams->is_raw = tcsetattr(STDIN_FILENO, TCSADRAIN, &raw) == 0;
	}
	return 0;
}

static int source_of(const struct streams *s, int stream)
{
	return stream == STDIN_FILENO ? STDIN_FILENO : s->ours[stream];
}

static int sink_of(const struct streams *s, int stream)
{
	return stream == STDIN_FILENO ? s->ours[stream] : stream;
}

static bool holds_data(const struct streams *s, int stream)
{
	return s->held[stream].start < s->held[stream].end;
}

/* Once poll() allows it, a write of PIPE_BUF bytes does not block. So a slow reader stalls only its own
 * stream. */
static struct pollfd next_event(const struct streams *s, int stream)
{
	if (s->ours[stream] < 0)
		return (struct pollfd){ .fd = -1 };
	if (holds_data(s, stream))
		return (struct pollfd){ .fd = sink_of(s, stream), .events = POLLOUT };
	return (struct pollfd){ .fd = source_of(s, stream), .events = POLLIN };
}

void streams_watch(const struct streams *streams, struct pollfd *events)
{
	for (int stream = 0; stream < 3; stream++)
		events[stream] = next_event(streams, stream);
}

static bool is_finished(ssize_t count)
{
	return count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
}

static void keep(struct capture *capture, struct buffer *text, const char *data, size_t length)
{
	size_t room = MAX_KEPT_BYTES - text->length;

	buffer_add(text, data, length < room ? length : room);
	capture->truncated |= length > room;
	capture->total += length;
}

/* Returns whether there was anything to read. */
static bool take(struct streams *s, int stream)
{
	struct held *held = &s->held[stream];
	ssize_t count = read(source_of(s, stream), held->data, sizeof(held->data));

	held->start = held->end = 0;
	if (is_finished(count))
		release_fd(&s->ours[stream]);
	else if (count > 0 && s->capture && stream != STDIN_FILENO)
		keep(s->capture, &s->capture->text[stream - STDOUT_FILENO], held->data, (size_t)count);
	else if (count > 0)
		held->end = (size_t)count;
	return count > 0;
}

static void give(struct streams *s, int stream, short ready)
{
	struct held *held = &s->held[stream];
	ssize_t count = write(sink_of(s, stream), held->data + held->start, held->end - held->start);

	if (count > 0) {
		held->start += (size_t)count;
		return;
	}
	if (!is_finished(count) && (ready & POLLOUT))
		return;
	if (stream != STDIN_FILENO && errno != EPIPE)
		s->write_error = errno;
	/* If our reader has gone, this gives the process the SIGPIPE that it would get without us. */
	release_fd(&s->ours[stream]);
}

void streams_copy(struct streams *streams, const struct pollfd *events)
{
	for (int stream = 0; stream < 3; stream++) {
		if (events[stream].revents && holds_data(streams, stream))
			give(streams, stream, events[stream].revents);
		else if (events[stream].revents)
			take(streams, stream);
	}
}

static void drain(struct streams *s, int stream, int interrupt_fd)
{
	for (size_t reads = 0; s->ours[stream] >= 0;) {
		struct pollfd events[] = { next_event(s, stream), { .fd = interrupt_fd, .events = POLLIN } };

		if (!holds_data(s, stream)) {
			if (reads++ == MAX_DRAINED_BYTES / PIPE_BUF || !take(s, stream))
				return;
		} else if (poll(events, ARRAY_SIZE(events), -1) > 0 && events[0].revents) {
			give(s, stream, events[0].revents);
		} else if (events[1].revents) {
			return;
		}
	}
}

void streams_drain(struct streams *streams)
{
	scoped_fd int interrupt_fd = watch_interrupts();

	drain(streams, STDOUT_FILENO, interrupt_fd);
	drain(streams, STDERR_FILENO, interrupt_fd);
}
