#include "audit/receipt.h"

#include <syslog.h>

#include "base/fd.h"
#include "base/text.h"

#define RECEIPT_VERSION 1

struct json *receipt_to_json(struct arena *arena, const struct receipt *receipt)
{
	struct json *node = json_new(arena, receipt->log ? JSON_OBJECT : JSON_NULL);

	if (receipt->log) {
		json_add_string(node, "log", receipt->log);
		add_link(node, receipt->link);
		json_add_string(node, "signature", receipt->signature.hex);
		json_add_unsigned(node, "version", RECEIPT_VERSION);
	}
	return node;
}

int receipt_from_json(const struct json *node, struct link *receipt, struct error *err)
{
	const struct json *inner = json_get(node, "receipt");

	if (!get_link(inner ? inner : node, receipt) || receipt->seq == 0)
		return fail(err, "not a receipt: it needs a seq and a hash");
	return 0;
}

static int send_as(int type, const char *path, const struct buffer *message)
{
	scoped_fd int fd = connect_unix(path, type | SOCK_NONBLOCK);

	return fd < 0 || send(fd, message->data, message->length, MSG_NOSIGNAL) < 0 ? -1 : 0;
}

/* Not syslog(), which reports no failure, and blocks when the daemon does. */
int receipt_to_syslog(const struct receipt *receipt, const char *socket_path, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	scoped_buffer struct buffer message = { 0 };

	buffer_add_text(&message,
			arena_format(&arena, "<%d>maisbx[%d]: ", LOG_AUTHPRIV | LOG_INFO, getpid()));
	json_print(receipt_to_json(&arena, receipt), JSON_ONE_LINE, &message);
	if (send_as(SOCK_DGRAM, socket_path, &message) < 0 &&
	    (errno != EPROTOTYPE || send_as(SOCK_STREAM, socket_path, &message) < 0))
		return fail_errno(err, "send a receipt to syslog at %s", socket_path);
	return 0;
}
