/* The network gate's rules. These are pure functions: nothing is sent to any address here. */
#include "base/redact.h"
#include "egress/dns.h"
#include "egress/hello.h"
#include "egress/secrets.h"
#include "policy/allow.h"
#include "policy/policy.h"
#include "unit.h"

static struct in6_addr address(const char *text)
{
	struct in6_addr parsed = IN6ADDR_ANY_INIT;

	CHECK(parse_address(text, &parsed));
	return parsed;
}

static const char *range_of(struct arena *arena, const char *text)
{
	struct in6_addr parsed = address(text);

	return arena_format(arena, "%s %s", text, address_range(&parsed) ? address_range(&parsed) : "public");
}

/* Each range by its first and last address, and the public ones on either side of it. */
static void ranges(struct arena *arena)
{
	const struct pair cases[] = {
		{ "loopback",
		  "127.0.0.0 127.255.255.255 ::1 ::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1::" },
		{ "private",
		  "10.0.0.0 10.255.255.255 172.16.0.0 172.31.255.255 192.168.0.0 192.168.255.255 "
		  "100.64.0.0 100.127.255.255 fc00:: fdff:ffff::1 fec0::1 ::ffff:a00:1 2002:c0a8:101::1" },
		{ "link-local", "169.254.0.0 169.254.170.2 169.254.255.255 fe80:: febf:ffff::1" },
		{ "metadata", "169.254.169.254 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe fd00:ec2::254 "
			      "100.100.100.200 168.63.129.16 192.0.0.192" },
		{ "multicast", "224.0.0.0 239.255.255.255 ff02::1" },
		{ "reserved",
		  "0.0.0.0 0.255.255.255 :: ::7f00:1 ::ffff:0:7f00:1 240.0.0.0 255.255.255.255 192.0.2.1 "
		  "198.18.0.0 198.19.255.255 2001::1 2001:db8::1 64:ff9b:1::1 100::1" },
		{ "public",
		  "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 "
		  "169.253.255.255 169.255.0.0 172.15.255.255 172.32.0.0 192.167.255.255 192.169.0.0 "
		  "223.255.255.255 2001:200::1 2a00::1 ::ffff:11.0.0.1 64:ff9b::b00:1" },
	};

	for_each_row(row, cases) {
		struct strings texts = split(arena, row->value, " ");

		for_each(text, texts)
			CHECK_TEXT(range_of(arena, *text), arena_format(arena, "%s %s", *text, row->key));
	}
}

static void wrapped_addresses(struct arena *arena)
{
	for (int round = 0; round < rounds(2000); round++) {
		uint32_t high = (uint32_t)(PICK(10, 127, 169, 172, 192, 11) << 8) |
				(uint32_t)random_below(256),
			 low = (uint32_t)random_below(65536);
		struct in6_addr plain = address_from_ipv4(high << 16 | low),
				nat64 = address(arena_format(arena, "64:ff9b::%x:%x", high, low)),
				six_to_four = address(arena_format(arena, "2002:%x:%x::1", high, low));

		CHECK(address_range(&nat64) == address_range(&plain));
		CHECK(address_range(&six_to_four) == address_range(&plain));
	}
}

static struct allow_list list_of(struct arena *arena, const char *text)
{
	struct strings entries = split(arena, text, " ");
	struct allow_list list = { 0 };
	struct error err;

	for_each(entry, entries)
		CHECK(allow_parse(arena, *entry, list_add(arena, &list), &err) == 0);
	return list;
}

static bool leads_to(struct allow_list list, const char *text, uint16_t port)
{
	struct in6_addr parsed = address(text);

	return allow_permits_address(list, &parsed, port);
}

static void listed_addresses(struct arena *arena)
{
	struct allow_list list = list_of(arena, "a.test *.b.test 10.0.0.5 [FD00:0::5]:443 localhost:8080");

	CHECK(leads_to(list, "11.0.0.1", 443));
	CHECK(leads_to(list, "10.0.0.5", 8443) && leads_to(list, "::ffff:10.0.0.5", 443));
	CHECK(!leads_to(list, "10.0.0.6", 443) && !leads_to(list, "169.254.169.254", 80));
	CHECK(leads_to(list, "fd00::5", 443) && !leads_to(list, "fd00::5", 80));
	CHECK(leads_to(list, "127.0.0.1", 8080) && leads_to(list, "::1", 8080));
	CHECK(!leads_to(list, "127.0.0.1", 80) && !leads_to(list, "127.0.0.2", 8080) &&
	      !leads_to(list, "0.0.0.0", 8080));
}

static void check_endpoints(struct arena *arena, const char *text,
			    bool (*holds)(const void *, struct endpoint), const void *rules, bool expected)
{
	struct strings words = split(arena, text, " ");
	struct endpoint wanted;

	for_each(word, words)
		check_that(parse_endpoint(arena, *word, &wanted) && holds(rules, wanted) == expected, *word,
			   __FILE__, __LINE__);
}

static bool is_permitted(const void *list, struct endpoint wanted)
{
	return allow_permits(*(const struct allow_list *)list, wanted);
}

static void names_and_ports(struct arena *arena)
{
	struct allow_list list = list_of(arena, "A.test. *.b.test c.test:22 localhost:8080");

	check_endpoints(arena, "a.test:80 A.TEST.:443 x.b.test:443 x.y.b.test:80 c.test:22 c.test [::1]:8080",
			is_permitted, &list, true);
	check_endpoints(
		arena,
		"a.test:22 x.a.test:80 xa.test:80 b.test:80 xb.test:80 a.test.x:80 c.test:443 localhost:80",
		is_permitted, &list, false);
}

static void bad_entries(struct arena *arena)
{
	struct strings entries = split(
		arena,
		"* *. a.*.test *a.test *.10.0.0.1 a..test .test a.test: a.test:0 a.test:65536 a.test:http "
		"127.1 2130706433 0x7f000001 0177.0.0.1 [a.test] [::1 [::1]80 fe80::1%lo 10.0.0.0/8 "
		"http://a.test me@a.test a,b localhost 0.0.0.0:80 b\303\274cher.test",
		" ");
	struct error err;

	*list_add(arena, &entries) = "";
	*list_add(arena, &entries) = arena_format(arena, "%064d.test", 0);
	for_each(entry, entries)
		check_that(allow_check(*entry, &err) < 0, *entry, __FILE__, __LINE__);
	CHECK(allow_check("pip", &err) == 0 && allow_check("xn--bcher-kva.test", &err) == 0);
}

static bool is_direct(const void *no_proxy, struct endpoint wanted)
{
	return bypasses_proxy(*(const struct strings *)no_proxy, wanted);
}

static void no_proxy(struct arena *arena)
{
	struct strings list = split(arena, ".a.test,b.test:8443,*.c.test,10.0.0.0/8,fd00::/8", ",");

	check_endpoints(arena, "a.test:80 x.a.test:80 b.test:8443 x.c.test:1 10.1.2.3:80 [fd00::1]:80",
			is_direct, &list, true);
	check_endpoints(arena, "xa.test:80 b.test:443 11.0.0.1:80 d.test:80", is_direct, &list, false);
}

static void dns_names(struct arena *arena)
{
	const char plain[] = "id\1\0\0\1\0\0\0\0\0\0\1A\4test\0\0\1\0\1",
		   dotted[] = "id\1\0\0\1\0\0\0\0\0\0\6a.test\0\0\1\0\1",
		   compressed[] = "id\1\0\0\1\0\0\0\0\0\0\xc0\x0c\0\1\0\1";
	struct dns_query query = { 0 };

	CHECK(dns_parse(arena, plain, sizeof(plain) - 1, &query) && query.wants_ipv4);
	CHECK_TEXT(query.name, "a.test");
	CHECK(dns_parse(arena, dotted, sizeof(dotted) - 1, &query) && !query.name);
	CHECK(!dns_parse(arena, compressed, sizeof(compressed) - 1, &query));
	for (size_t length = 0; length < sizeof(plain) - 1; length++)
		CHECK(!dns_parse(arena, plain, length, &query));
}

/* OpenSSL's own hello, with each byte in a TLS record of its own. */
static void split_hello(struct arena *arena)
{
	SSL_CTX *client_context = SSL_CTX_new(TLS_client_method()), *context = hello_context_new();
	SSL *client = SSL_new(client_context);
	scoped_hello struct hello hello = hello_new(arena, context);
	char *bytes;

	SSL_set_bio(client, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
	SSL_set_tlsext_host_name(client, "Good.test");
	SSL_connect(client);
	long length = BIO_get_mem_data(SSL_get_wbio(client), &bytes), start = SSL3_RT_HEADER_LENGTH;

	/* But for the first few, in which OpenSSL looks for the version. */
	for (char size = 6; start < length; start += size, size = 1) {
		CHECK(hello.state == HELLO_PARTIAL);
		hello_feed(&hello, (char[]){ SSL3_RT_HANDSHAKE, 3, 1, 0, size }, SSL3_RT_HEADER_LENGTH);
		hello_feed(&hello, bytes + start, (size_t)size);
	}
	CHECK(hello.state == HELLO_WHOLE);
	CHECK_TEXT(hello.name, "good.test");
	SSL_free(client);
	SSL_CTX_free(client_context);
	SSL_CTX_free(context);
}

static void encoded_secrets(struct arena *arena)
{
	for (int round = 0; round < 200; round++) {
		const char *secret = arena_format(arena, "%0*d", (int)(8 + random_below(40)), round);
		const char *text = arena_format(arena, "%.*s%s%.*s", (int)random_below(6), "before", secret,
						(int)random_below(6), "after");
		struct strings telltales = { 0 };

		add_telltales(arena, secret, &telltales);
		const char *masked = redact(arena, telltales, base64(arena, text));

		CHECK(strstr(masked, REDACTED) && strlen(masked) <= strlen(REDACTED) + 18);
	}
}

static void bad_sections(struct arena *arena)
{
	const struct pair cases[] = {
		{ "upstream: 'http://a.test', env: K, levels: [unknown]", "starts with https://" },
		{ "upstream: 'https://me:pw@a.test', env: K, levels: [unknown]", "no user" },
		{ "upstream: 'https://a.test', levels: [unknown]", "exactly one of file, env and command" },
		{ "upstream: 'https://a.test', env: K, file: /k, levels: [unknown]", "exactly one" },
		{ "upstream: 'https://a.test', env: K", "say who may use it" },
		{ "upstream: 'https://a.test', env: K, levels: [untrusted]", "never has a credential" },
		{ "upstream: 'https://a.test', env: K, levels: [unknwon]", "is not a trust level" },
		{ "upstream: 'https://a.test', file: k, levels: [unknown]", "absolute path" },
		{ "upstream: 'https://a.test', command: [./k], levels: [unknown]", "on PATH" },
		{ "upstream: 'https://a.test', env: K, levels: [unknown], header: host", "cannot carry" },
		{ "upstream: 'https://a.test', env: K, levels: [unknown], prefix: \"a\\r\\n\"", "one line" },
	};

	for_each_row(row, cases) {
		const char *text = arena_format(arena, "credentials: [{name: a, %s}]", row->key);
		struct error err = { 0 };

		CHECK(policy_parse(arena, text, strlen(text), &(struct policy){ 0 }, &err) < 0);
		check_that(strstr(err.text, row->value), err.text, __FILE__, __LINE__);
	}
}

// clang-format off
UNIT_TESTS(
	{ "egress: each range of addresses is known, from its first to its last", ranges },
	{ "egress: an IPv4 address inside an IPv6 one is judged as itself", wrapped_addresses },
	{ "egress: an address that is not public must be listed itself", listed_addresses },
	{ "egress: entries match whole labels, and their own ports", names_and_ports },
	{ "egress: what is no host is no entry", bad_entries },
	{ "egress: no_proxy takes domains, ports and ranges", no_proxy },
	{ "egress: a DNS question is read whole or not at all", dns_names },
	{ "egress: the server name is found in a hello that comes in many records", split_hello },
	{ "egress: a secret is masked wherever it lies in Base64", encoded_secrets },
	{ "egress: a credential that could not be kept is an error in the policy", bad_sections }
);
// clang-format on
