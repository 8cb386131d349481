#include "policy/endpoint.h"

#include <ctype.h>

#include "base/hex.h"
#include "base/number.h"
#include "base/text.h"

#define MAX_LABEL_LENGTH 63

static bool is_name(const char *name)
{
	const char *label = name;
	size_t length;

	for (; (length = strcspn(label, ".")) > 0 && label[length]; label += length + 1)
		if (length > MAX_LABEL_LENGTH)
			return false;
	/* A resolver would read 127.1 or 0x7f000001 as an address. */
	return length > 0 && length <= MAX_LABEL_LENGTH && !consists_of(label, DIGITS) &&
	       !after_prefix(label, "0x") && strlen(name) <= MAX_HOST_LENGTH &&
	       consists_of(name, LETTERS DIGITS "-_.");
}

const char *parse_host(struct arena *arena, const char *text)
{
	struct in6_addr address;

	if (parse_address(text, &address))
		return format_address(arena, &address);

	const char *name = lower_case(arena, arena_copy(arena, text, strlen(text) - ends_with(text, ".")));

	return is_name(name) ? name : NULL;
}

bool parse_endpoint(struct arena *arena, const char *text, struct endpoint *endpoint)
{
	const char *colon = strchr(text, ':'), *bracket = text[0] == '[' ? strchr(text, ']') : NULL;
	bool is_bare = !colon || strchr(colon + 1, ':');
	const char *rest = bracket ? bracket + 1 : is_bare ? text + strlen(text) : colon;
	const char *host = bracket ? arena_copy(arena, text + 1, (size_t)(bracket - text - 1))
				   : arena_copy(arena, text, (size_t)(rest - text));
	uint64_t port = 0;

	if (bracket && !strchr(host, ':'))
		return false;
	if (*rest && (*rest != ':' || !parse_unsigned(rest + 1, &port) || port == 0 || port > UINT16_MAX))
		return false;
	*endpoint = (struct endpoint){ parse_host(arena, host), (uint16_t)port };
	return endpoint->host;
}

const char *format_endpoint(struct arena *arena, struct endpoint endpoint)
{
	const char *host =
		strchr(endpoint.host, ':') ? arena_format(arena, "[%s]", endpoint.host) : endpoint.host;

	return endpoint.port ? arena_format(arena, "%s:%u", host, endpoint.port) : host;
}

bool is_localhost(const char *host)
{
	return same(host, "localhost") || same(host, "127.0.0.1") || same(host, "::1");
}

bool parse_url(struct arena *arena, const char *text, struct url *url)
{
	bool is_https = strncasecmp(text, "https://", 8) == 0;

	if (!is_https && strncasecmp(text, "http://", 7) != 0)
		return false;
	for (const char *letter = text; *letter; letter++)
		if (!isgraph((unsigned char)*letter))
			return false;

	const char *start = strchr(text, '/') + 2;
	size_t length = strcspn(start, "/?#");
	const char *authority = arena_copy(arena, start, length), *sign = strrchr(authority, '@');

	*url = (struct url){
		.is_https = is_https,
		.userinfo = sign ? arena_copy(arena, authority, (size_t)(sign - authority)) : NULL,
		.authority = sign ? sign + 1 : authority,
		.path = start + length,
	};
	if (!parse_endpoint(arena, url->authority, &url->at))
		return false;
	if (!url->at.port)
		url->at.port = is_https ? HTTPS_PORT : HTTP_PORT;
	return true;
}

const char *format_url(struct arena *arena, const struct url *url)
{
	return arena_format(arena, "%s://%s%s", url->is_https ? "https" : "http", url->authority, url->path);
}

const char *percent_decode(struct arena *arena, const char *text)
{
	char *decoded = arena_alloc(arena, strlen(text) + 1);

	for (char *next = decoded; *text; next++) {
		bool is_escape = text[0] == '%' && text[1] &&
				 hex_decode((char[]){ (char)tolower((unsigned char)text[1]),
						      (char)tolower((unsigned char)text[2]), 0 },
					    next, 1) &&
				 *next;

		if (!is_escape)
			*next = *text;
		text += is_escape ? 3 : 1;
	}
	return decoded;
}
