#include "container/streams.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include "base/fd.h"

#define CHUNK_BYTES (64 * KIB)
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

void streams_watch(const struct streams *streams, struct pollfd *events)
{
	bool has_input = streams->input_start < streams->input_end;

	/* Input waits its turn, so that a program that never reads cannot block its own output. */
	if (has_input || streams->ours[STDIN_FILENO] < 0)
		events[STDIN_FILENO] =
			(struct pollfd){ .fd = streams->ours[STDIN_FILENO], .events = POLLOUT };
	else
		events[STDIN_FILENO] = (struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN };
	for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
		events[stream] = (struct pollfd){ .fd = streams->ours[stream], .events = POLLIN };
}

static bool is_finished(ssize_t count)
{
	return count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
}

static void copy_input(struct streams *s, short ready)
{
	ssize_t count;

	if (s->input_start == s->input_end) {
		count = read(STDIN_FILENO, s->input, sizeof(s->input));
		s->input_start = 0;
		s->input_end = count > 0 ? (size_t)count : 0;
	} else {
		count = ready & POLLOUT ? write(s->ours[STDIN_FILENO], s->input + s->input_start,
						s->input_end - s->input_start)
					: 0;
		s->input_start += count > 0 ? (size_t)count : 0;
	}
	if (is_finished(count))
		release_fd(&s->ours[STDIN_FILENO]);
}

static void keep(struct capture *capture, struct buffer *text, const char *data, size_t length)
{
	size_t room = MAX_KEPT_BYTES - text->length;

	buffer_add(text, data, length < room ? length : room);
	capture->truncated |= length > room;
	capture->total += length;
}

/* Returns how much it copied. */
static size_t copy_output(struct streams *s, int stream)
{
	char chunk[CHUNK_BYTES];
	ssize_t count = s->ours[stream] < 0 ? 0 : read(s->ours[stream], chunk, sizeof(chunk));

	if (count > 0 && s->capture)
		keep(s->capture, &s->capture->text[stream - STDOUT_FILENO], chunk, (size_t)count);
	else if (count > 0 && write_all(stream, chunk, (size_t)count) < 0)
		count = 0;
	/* If our reader has gone, this gives the process the SIGPIPE that it would get without us. */
	if (is_finished(count))
		release_fd(&s->ours[stream]);
	return count > 0 ? (size_t)count : 0;
}

void streams_copy(struct streams *streams, const struct pollfd *events)
{
	if (events[STDIN_FILENO].revents)
		copy_input(streams, events[STDIN_FILENO].revents);
	for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
		if (events[stream].revents)
			copy_output(streams, stream);
}

void streams_drain(struct streams *streams)
{
	for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
		for (size_t total = 0, count = 1; count > 0 && total < MAX_DRAINED_BYTES; total += count)
			count = copy_output(streams, stream);
}
