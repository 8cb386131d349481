#include "base/error.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* When both do not fit, the context is cut and the cause kept: engines match on the cause. */
static void compose(struct error *err, const char *cause, const char *format, va_list args)
{
	const size_t least_context = 200;
	char text[sizeof(err->text)];
	size_t cause_length = strnlen(cause, sizeof(text) - least_context);
	const char *cause_end = cause + strlen(cause);
	size_t room = sizeof(text) - cause_length - strlen(": ");

	if ((size_t)vsnprintf(text, room, format, args) >= room)
		memcpy(text + room - sizeof("..."), "...", sizeof("..."));
	if (cause_length > 0) {
		char *end = stpcpy(text + strlen(text), ": ");

		*(char *)mempcpy(end, cause_end - cause_length, cause_length) = '\0';
	}
	memcpy(err->text, text, strlen(text) + 1);
}

struct error *error_set(struct error *err, enum error_kind kind, int errnum, const char *format, ...)
{
	char cause[128] = "";
	va_list args;

	if (errnum != 0) {
		snprintf(cause, sizeof(cause), "%s", strerror(errnum));
		/* Engines look for Go's wording, which is in lower case. */
		cause[0] = (char)tolower(cause[0]);
	}
	va_start(args, format);
	compose(err, cause, format, args);
	va_end(args);
	err->kind = kind;
	err->errnum = errnum;
	return err;
}

struct error *error_prefix(struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	compose(err, err->text, format, args);
	va_end(args);
	return err;
}
