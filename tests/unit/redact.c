#include "base/redact.h"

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
	for (int round = 0; round < 3000; round++) {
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
	{ "secret-looking variables are told from ordinary ones", variables }
);
// clang-format on
