/* What the network gate reads from a container, and what it is told by an operator. */
#include <assert.h>

#include "egress/dns.h"
#include "egress/hello.h"
#include "egress/http.h"
#include "network/protocol.h"
#include "policy/policy.h"
#include "targets.h"

/* A seed is a C string, so in these inputs `~` and NUL stand for each other. */
static const char *with_zeros(struct arena *arena, const char *text, size_t length)
{
	char *bytes = arena_copy(arena, text, length);

	for (size_t i = 0; i < length; i++)
		if (bytes[i] == '~' || bytes[i] == '\0')
			bytes[i] ^= '~';
	return bytes;
}

static void check_host(struct arena *arena, const char *host)
{
	assert(!host || (consists_of(host, "abcdefghijklmnopqrstuvwxyz" DIGITS "-_.:") &&
			 same(parse_host(arena, host), host)));
}

static void dns_query(struct arena *arena, const char *text, size_t length)
{
	/* Of the exact size, so that the sanitizer sees a read past its end. */
	scoped_mem void *packet =
		memcpy(xrealloc(NULL, length + !length), with_zeros(arena, text, length), length);
	scoped_buffer struct buffer reply = { 0 };
	struct dns_query query;

	if (!dns_parse(arena, packet, length, &query))
		return;
	check_host(arena, query.name);
	dns_reply(&query, DNS_NO_ERROR, FIRST_NAME_ADDRESS, &reply);
	assert(query.length <= length && reply.length <= 512);
	assert(!dns_parse(arena, reply.data, reply.length, &query));
}

/* How the bytes are divided makes no difference. */
static void client_hello(struct arena *arena, const char *text, size_t length)
{
	static SSL_CTX *context;
	const char *bytes = with_zeros(arena, text, length);
	scoped_hello struct hello whole = hello_new(arena, context = context ? context : hello_context_new());
	scoped_hello struct hello halves = hello_new(arena, context);

	hello_feed(&whole, bytes, length);
	hello_feed(&halves, bytes, length / 2);
	hello_feed(&halves, bytes + length / 2, length - length / 2);
	check_host(arena, whole.name);
	assert(whole.state == halves.state && (whole.name ? same(whole.name, halves.name) : !halves.name));
}

/* A request that we pass on is read the same way again, and ends where we ended it. */
static void http_request(struct arena *arena, const char *text, size_t length)
{
	scoped_http struct http_message first;
	scoped_http struct http_message second;
	scoped_buffer struct buffer out = { 0 };
	struct error err;

	http_begin(&first, HTTP_REQUEST);
	http_begin(&second, HTTP_REQUEST);
	http_resembles_request(text, length);
	ssize_t used = http_parse(&first, text, length, &err);

	assert(used <= (ssize_t)length);
	if (used < 0 || !first.is_whole || first.parser.method == HTTP_CONNECT ||
	    first.parser.http_major != 1)
		return;
	buffer_add_text(&out, "POST / HTTP/1.1\r\n");
	http_add_headers(&out, &first, (const char *[]){ NULL });
	buffer_add_text(&out, first.is_chunked ? "Transfer-Encoding: chunked\r\n\r\n" : "\r\n");
	http_add_body(&out, first.body, first.is_chunked, true);
	assert(http_parse(&second, out.data, out.length, &err) == (ssize_t)out.length && second.is_whole);
	assert(second.body.length == first.body.length);
	assert(!http_header(&first, "Host") ||
	       same(http_header(&first, "Host"), http_header(&second, "Host")));
}

static void hosts_and_urls(struct arena *arena, const char *text, size_t length)
{
	struct strings words = split(arena, text, " ");
	struct endpoint once, twice;
	struct error err;
	struct url url;

	for_each(word, words) {
		if (parse_url(arena, *word, &url))
			check_host(arena, url.at.host);
		if (allow_parse(arena, *word, &once, &err) == 0)
			assert(allow_parse(arena, format_endpoint(arena, once), &twice, &err) == 0 &&
			       same(once.host, twice.host) && once.port == twice.port);
		assert(strlen(percent_decode(arena, *word)) <= strlen(*word));
	}
	bypasses_proxy(words, (struct endpoint){ "10.1.2.3", HTTP_PORT });
}

static void network_policy(struct arena *arena, const char *text, size_t length)
{
	struct policy policy = { 0 };
	struct error err;

	if (policy_parse(arena, text, length, &policy, &err) == 0)
		for_each(credential, policy.credentials)
			assert(credential->upstream.is_https && !strpbrk(credential->prefix, "\r\n") &&
			       !credential_covers(credential,
						  arena_format(arena, "%s/../a", credential->upstream.path)));
}

// clang-format off
FUZZ_TARGETS(
	{ "dns-query", dns_query, "id\1~~\1~~~~~~\4good\4test~~\1~\1" },
	{ "client-hello", client_hello,
	  "\x16\3\1~\x43" "\1~~\x3f\3\3" "0123456789abcdef0123456789abcdef" "~" "~\2\xc0\x2b" "\1~"
	  "~\x14" "~~~\x10~\x0e~~\x0b" "a.good.test" },
	{ "http-request", http_request,
	  "POST http://a.test/ HTTP/1.1\r\nHost: a.test\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\nA: b\r\n\r\n" },
	{ "hosts-and-urls", hosts_and_urls, "*.a.test:8443 [::1]:80 10.0.0.0/8 https://me:p%40ss@a.test:1/b?c" },
	{ "network-policy", network_policy,
	  "network: {proxy: 'http://a:1', max_sent: 1m}\n"
	  "credentials: [{name: a, upstream: 'https://a.test/v1', command: [b], prefix: c, levels: [unknown]}]" }
);
// clang-format on
