/* File descriptors: owning them, reading and writing them whole, and passing them on. */
#pragma once

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/memory.h"

/* Closes the fd, if any, and leaves -1. Keeps errno. */
void release_fd(int *fd);
#define scoped_fd __attribute__((cleanup(release_fd)))

struct fds LIST(int);

static inline int take_fd(int *fd)
{
	int taken = *fd;

	*fd = -1;
	return taken;
}

/* These return -1 and set errno, and leave the wording to their callers. */
int write_all(int fd, const void *data, size_t length);
/* Fails with EFBIG past `limit` bytes. */
int read_all(int fd, size_t limit, struct buffer *out);
int read_from_start(int fd, size_t limit, struct buffer *out);
int make_pipe(int *read_end, int *write_end);
int make_socket_pair(int type, int *one_end, int *other_end);
/* An anonymous file that holds `data`, positioned at its start. */
int memory_file(const char *name, const void *data, size_t length);
/* Closes every fd from `first` on, but for those in `keep`. */
int close_fds_except(int first, const int *keep, size_t count);

/* One message on a Unix socket, with `fd` attached unless it is -1. */
int send_with_fd(int socket_fd, const void *data, size_t length, int fd);
ssize_t receive_with_fd(int socket_fd, void *data, size_t length, int *fd);
/* `type` is as for socket(). */
int connect_unix(const char *path, int type);
int bind_unix(const char *path, int type);
