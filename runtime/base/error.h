/* An error is a value: made where it happens, given context on the way up, reported once. */
#pragma once

#include <errno.h>

#define printf_like(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum error_kind {
	ERROR_RUNTIME,	      /* maisbx could not do what was asked */
	ERROR_REFUSED,	      /* the scan or the trust level said no */
	ERROR_NOT_EXECUTABLE, /* the container's program cannot be run */
	ERROR_NOT_FOUND,      /* the container's program is missing */
	ERROR_OUTPUT,	      /* our own standard output cannot be written */
};

struct error {
	enum error_kind kind;
	int errnum; /* 0 when no system call is to blame */
	char text[1024];
};

struct error *error_set(struct error *err, enum error_kind kind, int errnum, const char *format, ...)
	printf_like(4);
struct error *error_prefix(struct error *err, const char *format, ...) printf_like(2);

/* Inline, so that the compiler and the analyser know what every fail macro returns. */
static inline int failed(const struct error *err)
{
	(void)err;
	return -1;
}

#define fail(err, ...) failed(error_set(err, ERROR_RUNTIME, 0, __VA_ARGS__))
#define fail_errno(err, ...) failed(error_set(err, ERROR_RUNTIME, errno, __VA_ARGS__))
#define fail_as(err, kind, ...) failed(error_set(err, kind, 0, __VA_ARGS__))
#define fail_while(err, ...) failed(error_prefix(err, __VA_ARGS__))
