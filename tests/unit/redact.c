#include "base/redact.h"

#include "base/json.h"
#include "policy/secrets.h"
#include "unit.h"

#define MIXED "0123456789abcdefghijABCDEFGHIJ012345"

static void shapes(struct arena *arena)
{
	const struct pair cases[] = {
		{ "a gh"
		  "p_" MIXED " b",
		  "a ghp_" REDACTED " b" },
		{ "\\nsk"
		  "-proj-" MIXED "\"",
		  "\\nsk-" REDACTED "\"" },
		{ "id=AK"
		  "IA0123456789ABCDEF;",
		  "id=AKIA" REDACTED ";" },
		{ "eyJhbGc.ey"
		  "J" MIXED "." MIXED,
		  "eyJhbGc.eyJ" REDACTED },
		{ "-----BEGIN PRIVATE"
		  " KEY-----\n" MIXED "\n+/==\n-----END",
		  "-----BEGIN PRIVATE KEY-----" REDACTED "-----END" },
	};
	const char *const ordinary[] = { "task-" MIXED, "sk-learn-tutorial-for-all-beginners", "ghp_short",
					 "xAKIA0123456789ABCDEF", "-----END PRIVATE KEY-----\n" MIXED };

	for_each_row(row, cases)
		CHECK_TEXT(redact(arena, (struct strings){ 0 }, row->key), row->value);
	for_each_row(text, ordinary)
		CHECK_TEXT(redact(arena, (struct strings){ 0 }, *text), *text);
}

static const char *random_text(struct arena *arena, uint64_t length)
{
	char *text = arena_alloc(arena, length + 1);

	for (uint64_t i = 0; i < length; i++)
		text[i] = (char)PICK('a', 'a', 'b', 'c');
	return text;
}

/* The plain way: mark every byte of every match, and write one mask for each run of marks. */
static const char *masked_slowly(struct arena *arena, struct strings secrets, const char *text)
{
	scoped_buffer struct buffer out = { 0 };
	size_t length = strlen(text);
	bool *marked = arena_alloc(arena, length + 1);

	for_each(secret, secrets)
		for (const char *match = text; (match = strstr(match, *secret)); match++)
			memset(marked + (match - text), true, strlen(*secret));
	for (size_t i = 0; i < length; i++) {
		if (!marked[i])
			buffer_add(&out, text + i, 1);
		else if (i == 0 || !marked[i - 1])
			buffer_add_text(&out, REDACTED);
	}
	return arena_copy(arena, out.data, out.length);
}

static void any_chunks(struct arena *unused)
{
	for (int round = 0; round < rounds(3000); round++) {
		scoped_arena struct arena arena = { 0 };
		scoped_redactor struct redactor redactor = { 0 };
		scoped_buffer struct buffer out = { 0 };
		const char *text = random_text(&arena, 1 + random_below(120));

		for (int64_t count = PICK(0, 1, 2, 40); count > 0; count--)
			*list_add(&arena, &redactor.secrets) =
				random_text(&arena, 1 + random_below(count > 2 ? 60 : 8));
		for (size_t done = 0, size; text[done]; done += size) {
			size = 1 + random_below(strlen(text + done) < 9 ? strlen(text + done) : 9);
			redactor_feed(&redactor, text + done, size, &out);
		}
		redactor_finish(&redactor, &out);
		CHECK_TEXT(out.data, masked_slowly(&arena, redactor.secrets, text));
	}
}

static const char *masked_bytewise(struct arena *arena, const char *secret, const char *text)
{
	scoped_redactor struct redactor redactor = { .secrets = strings_from(
							     arena, (const char *[]){ secret, NULL }) };
	scoped_buffer struct buffer out = { 0 };

	for (; *text; text++)
		redactor_feed(&redactor, text, 1, &out);
	redactor_finish(&redactor, &out);
	return arena_copy(arena, out.data, out.length);
}

static void spellings(struct arena *arena)
{
	const struct pair masked[] = {
		{ "pass\\word", "pass\\\\word" },
		{ "pass\\", "pass\\\\" },
		{ "a\\nb\nc", "a\\\\nb\\nc" },
		{ "it's", "it'\\''s" },
		{ "it's", "it'\"'\"'s" },
		{ "$a<b", "\\$a\\u003Cb" },
		{ "one\ntwo", "one\r\ntwo" },
		{ "one\ntwo", "one two" },
		{ "one\n+two", "one\\n' +\n    '+two" },
		{ "é😀", "\\u00e9\\ud83d\\ude00" },
		{ "é😀", "\\xe9\\U0001f600" },
		{ "é😀", "\\303\\251\\xf0\\x9f\\x98\\x80" },
		{ "@a b%25", "%40a+b%2525" },
	};
	const struct pair kept[] = {
		{ "password", "pass'word" },	   { "pass\\word", "password" }, { "a-b-c", "a-b+c" },
		{ "é😀", "\\u00e9\\ud83d\\ude01" }, { "a\xc0\x80", "a\\u" },
	};

	for_each_row(row, masked) {
		const char *text = arena_format(arena, "<'%s'>", row->value);

		CHECK_TEXT(redact(arena, split(arena, row->key, ""), text), "<'" REDACTED "'>");
		CHECK_TEXT(masked_bytewise(arena, row->key, text), "<'" REDACTED "'>");
	}
	for_each_row(row, kept)
		CHECK_TEXT(masked_bytewise(arena, row->key, row->value), row->value);
}

static void any_quoting(struct arena *unused)
{
	for (int round = 0; round < rounds(3000); round++) {
		scoped_arena struct arena arena = { 0 };
		scoped_buffer struct buffer text = { 0 };
		char secret[9] = "";

		for (size_t i = 0; i + 1 < sizeof(secret); i++)
			secret[i] = (char)PICK('\\', '\\', '"', '\'', '\n', '\t', ' ', '%', '+', 'n', 'x',
					       '2', '5', 'c', 1);
		const char *quoted = secret;

		for (int64_t times = PICK(1, 1, 2); times > 0; times--) {
			struct json *node = json_new(&arena, JSON_STRING);

			json_set_scalar(node, JSON_STRING, quoted);
			text.length = 0;
			json_print(node, JSON_ONE_LINE, &text);
			quoted = arena_copy(&arena, text.data, text.length - 1);
		}
		const char *masked = masked_bytewise(&arena, secret, quoted);

		CHECK_TEXT(masked, redact(&arena, split(&arena, secret, ""), quoted));
		CHECK_TEXT(join(&arena, split(&arena, masked, "\"\\"), ""), REDACTED);
	}
}

static void variables(struct arena *arena)
{
	const struct level level = { .strictness = 1 };
	const char *const secret[] = { "OPENAI_API_KEY=x",  "AWS_ACCESS_KEY_ID=x", "npm_config__authToken=x",
				       "MYSQL_PWD=x",	    "db.password=x",	   "URL=amqp://a:b@c/d",
				       "SECRET_KEY_BASE=x", "DB_PASSWORD2=x",	   "JWT_SECRETKEY=x",
				       "API_KEY2=x" };
	const char *const ordinary[] = { "PWD=/a",
					 "OLDPWD=/a",
					 "GIT_AUTHOR_NAME=a",
					 "TOKENIZERS_PARALLELISM=0",
					 "GPG_KEY=A035",
					 "SSH_AUTH_SOCK=/a",
					 "API_KEY=",
					 "URL=ssh://git@a:22/b@c",
					 "PASSWORD_FILE=/a",
					 "MAISBX_DROPPED_ENV=API_KEY" };

	for_each_row(entry, secret)
		check_that(secrets_find(arena, split(arena, *entry, " "), &level).dropped.count == 1, *entry,
			   __FILE__, __LINE__);
	for_each_row(entry, ordinary)
		check_that(secrets_find(arena, split(arena, *entry, " "), &level).dropped.count == 0, *entry,
			   __FILE__, __LINE__);
}

// clang-format off
UNIT_TESTS(
	{ "well-known tokens are masked, and what only resembles them is not", shapes },
	{ "masking gives one result however the stream is cut, also for secrets that overlap", any_chunks },
	{ "a secret is masked in the spellings that programs give it, and what differs from it is not", spellings },
	{ "any secret is masked in JSON, and in JSON inside JSON", any_quoting },
	{ "secret-looking variables are told from ordinary ones", variables }
);
// clang-format on
