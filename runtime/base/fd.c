#include "base/fd.h"

#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/syscalls.h"

void release_fd(int *fd)
{
	int saved = errno;

	if (*fd >= 0)
		close(take_fd(fd));
	errno = saved;
}

int write_all(int fd, const void *data, size_t length)
{
	for (const char *rest = data; length > 0;) {
		ssize_t written = TEMP_FAILURE_RETRY(write(fd, rest, length));

		/* A standard stream is shared with other programs, which may have made it non-blocking. */
		if (written < 0 && errno == EAGAIN &&
		    poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1) >= 0)
			continue;
		if (written < 0)
			return -1;
		rest += written;
		length -= (size_t)written;
	}
	return 0;
}

int read_all(int fd, size_t limit, struct buffer *out)
{
	char chunk[16384];
	ssize_t count;

	do {
		count = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof(chunk)));
		if (count < 0)
			return -1;
		buffer_add(out, chunk, (size_t)count);
		if (out->length > limit) {
			errno = EFBIG;
			return -1;
		}
	} while (count > 0);
	return 0;
}

int read_from_start(int fd, size_t limit, struct buffer *out)
{
	return lseek(fd, 0, SEEK_SET) < 0 ? -1 : read_all(fd, limit, out);
}

int make_pipe(int *read_end, int *write_end)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) < 0)
		return -1;
	*read_end = ends[0];
	*write_end = ends[1];
	return 0;
}

int make_socket_pair(int type, int *one_end, int *other_end)
{
	int ends[2];

	if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) < 0)
		return -1;
	*one_end = ends[0];
	*other_end = ends[1];
	return 0;
}

int memory_file(const char *name, const void *data, size_t length)
{
	scoped_fd int fd = memfd_create(name, MFD_CLOEXEC);

	if (fd < 0 || write_all(fd, data, length) < 0 || lseek(fd, 0, SEEK_SET) < 0)
		return -1;
	return take_fd(&fd);
}

int close_fds_except(int first, const int *keep, size_t count)
{
	for (;;) {
		int next_kept = INT_MAX;

		for (size_t i = 0; i < count; i++)
			if (keep[i] >= first && keep[i] < next_kept)
				next_kept = keep[i];
		if (first < next_kept && sys_close_range((unsigned)first, (unsigned)next_kept - 1, 0) < 0)
			return -1;
		if (next_kept == INT_MAX)
			return 0;
		first = next_kept + 1;
	}
}

union one_fd {
	struct cmsghdr header;
	char space[CMSG_SPACE(sizeof(int))];
};

int send_with_fd(int socket_fd, const void *data, size_t length, int fd)
{
	union one_fd control = { .space = "" };
	struct iovec bytes = { .iov_base = (void *)data, .iov_len = length };
	struct msghdr message = { .msg_iov = &bytes, .msg_iovlen = 1 };

	if (fd >= 0) {
		control.header.cmsg_len = CMSG_LEN(sizeof(fd));
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		memcpy(control.space + CMSG_LEN(0), &fd, sizeof(fd));
		message.msg_control = &control;
		message.msg_controllen = sizeof(control);
	}
	return TEMP_FAILURE_RETRY(sendmsg(socket_fd, &message, MSG_NOSIGNAL)) < 0 ? -1 : 0;
}

ssize_t receive_with_fd(int socket_fd, void *data, size_t length, int *fd)
{
	union one_fd control = { .space = "" };
	struct iovec bytes = { .iov_base = data, .iov_len = length };
	/* CMSG_SPACE would leave room for a second fd. */
	struct msghdr message = {
		.msg_iov = &bytes,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = CMSG_LEN(sizeof(*fd)),
	};
	ssize_t count = TEMP_FAILURE_RETRY(recvmsg(socket_fd, &message, MSG_CMSG_CLOEXEC));

	if (count >= 0 && control.header.cmsg_type == SCM_RIGHTS &&
	    control.header.cmsg_len == CMSG_LEN(sizeof(*fd)))
		memcpy(fd, control.space + CMSG_LEN(0), sizeof(*fd));
	return count;
}

static int open_unix(const char *path, int type, bool binds)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const struct sockaddr *any = (const struct sockaddr *)&address;
	scoped_fd int fd = socket(AF_UNIX, type | SOCK_CLOEXEC, 0);

	if (strlen(path) >= sizeof(address.sun_path)) {
		errno = ENAMETOOLONG;
		return -1;
	}
	memcpy(address.sun_path, path, strlen(path));
	if (fd < 0 || (binds ? bind(fd, any, sizeof(address)) : connect(fd, any, sizeof(address))) < 0)
		return -1;
	return take_fd(&fd);
}

int connect_unix(const char *path, int type)
{
	return open_unix(path, type, false);
}

int bind_unix(const char *path, int type)
{
	return open_unix(path, type, true);
}
