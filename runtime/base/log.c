#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/fd.h"
#include "base/json.h"
#include "base/text.h"
#include "base/utf8.h"

static struct {
	int fd;
	bool as_json, debug;
} sink = { .fd = -1 };

int log_open(const char *path, bool as_json, bool debug, struct error *err)
{
	sink.as_json = as_json;
	sink.debug = debug;
	if (!is_empty(path) && (sink.fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644)) < 0)
		return fail_errno(err, "open the log file %s", path);
	return 0;
}

void log_close(void)
{
	release_fd(&sink.fd);
	sink.debug = false;
}

static void write_entry(const char *level, const char *text)
{
	scoped_arena struct arena arena = { 0 };
	scoped_buffer struct buffer quoted = { 0 };
	int fd = sink.fd >= 0 ? sink.fd : STDERR_FILENO;
	struct json *entry = json_new(&arena, JSON_OBJECT);

	json_add_string(entry, "level", level);
	json_add_string(entry, "msg", printable(&arena, text));
	json_add_string(entry, "time", timestamp(&arena));
	if (sink.as_json) {
		json_write(fd, entry, JSON_ONE_LINE);
		return;
	}
	json_print(json_get(entry, "msg"), JSON_ONE_LINE, &quoted);
	const char *line = arena_format(&arena, "time=\"%s\" level=%s msg=%s", json_get_string(entry, "time"),
					level, quoted.data);

	write_all(fd, line, strlen(line));
}

void log_error(const char *text)
{
	if (sink.fd >= 0 || sink.as_json)
		write_entry("error", text);
	if (sink.fd >= 0 || !sink.as_json)
		tell_user("%s", text);
}

/* A NULL level means plain text for a person. */
static void emit(const char *level, const char *format, va_list args)
{
	scoped_arena struct arena arena = { 0 };
	char text[2048];

	vsnprintf(text, sizeof(text), format, args);
	if (level) {
		write_entry(level, text);
		return;
	}
	const char *line = arena_format(&arena, "maisbx: %s\n", printable(&arena, text));

	write_all(STDERR_FILENO, line, strlen(line));
}

void log_warning(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (sink.fd >= 0 || sink.debug)
		emit("warning", format, args);
	va_end(args);
}

void log_debug(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (sink.debug)
		emit("debug", format, args);
	va_end(args);
}

void tell_user(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	emit(NULL, format, args);
	va_end(args);
}
