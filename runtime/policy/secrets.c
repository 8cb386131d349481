#include "policy/secrets.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/digest.h"
#include "base/hex.h"
#include "base/redact.h"
#include "base/set.h"
#include "policy/endpoint.h"

/* Masking a shorter value would garble ordinary output. */
#define SHORTEST_MASKED 6

/* Matched against the name in capitals, with "_" before, after and between its words. */
static const char *const secret_names[] = {
	"*TOKEN_*",
	"*SECRET*",
	"*TOKEN[0-9]*",
	"*_KEY[0-9]_",
	"*PASSWORD*",
	"*PASSWD*",
	"*PASSPHRASE_*",
	"*_PASS_",
	"*?_PWD_",
	"*APIKEY_*",
	"*_KEY_",
	"*_KEY_ID_",
	"*_API_KEY_*",
	"*_PRIVATE_KEY_*",
	"*_CREDENTIAL_*",
	"*_CREDENTIALS_*",
	"*_AUTH_",
	"*_AUTHORIZATION_",
	"*_PAT_",
	"*_COOKIE_",
	"*_CONNECTION_STRING_",
	NULL,
};

/* These say where a secret is, or are public. */
static const char *const harmless_names[] = { "*_FILE_", "*_PATH_", "*_DIR_", "*_PUBLIC_KEY_", NULL };

static bool matches_any(const char *const *patterns, const char *name)
{
	for (; patterns && *patterns; patterns++)
		if (fnmatch(*patterns, name, 0) == 0)
			return true;
	return false;
}

static bool has_secret_name(struct arena *arena, const char *name)
{
	char *words = arena_format(arena, "_%s_", name);

	for (char *letter = words; *letter; letter++)
		*letter = isalnum((unsigned char)*letter) ? (char)toupper((unsigned char)*letter) : '_';
	return matches_any(secret_names, words) && !matches_any(harmless_names, words);
}

/* Of scheme://user:password@host. */
static const char *password_in_url(struct arena *arena, const char *value)
{
	const char *scheme_end = strstr(value, "://");
	char *authority =
		scheme_end ? arena_copy(arena, scheme_end + 3, strcspn(scheme_end + 3, "/ ")) : NULL;
	char *at = authority ? strrchr(authority, '@') : NULL;

	if (!at)
		return NULL;
	*at = '\0';
	return strchr(authority, ':') ? strchr(authority, ':') + 1 : NULL;
}

/* Images name the keys that signed their downloads, as the official Python image does in GPG_KEY. */
static bool is_fingerprint(const char *name, const char *value)
{
	return (strstr(name, "GPG_KEY") || strstr(name, "PGP_KEY")) &&
	       consists_of(value, DIGITS "ABCDEFabcdefx ");
}

/* The part of the value that is secret, or NULL. */
static const char *secret_in(struct arena *arena, const char *name, const char *value)
{
	if (is_fingerprint(name, value))
		return NULL;
	if (has_secret_name(arena, name) || !same(redact(arena, (struct strings){ 0 }, value), value))
		return value;
	return password_in_url(arena, value);
}

static const char *name_of(struct arena *arena, const char *entry)
{
	return text_before(arena, entry, "=");
}

struct secrets secrets_find(struct arena *arena, struct strings env, const struct level *level)
{
	scoped_set struct set names = { 0 }, values = { 0 };
	struct secrets found = { 0 };

	for_each(entry, env) {
		const char *name = name_of(arena, *entry), *value = strchr(*entry, '=');
		const char *secret = is_sandbox(level) && value ? secret_in(arena, name, value + 1) : NULL;

		if (is_empty(secret))
			continue;
		if (set_add(&names, name))
			*list_add(arena, matches_any(level->keep_env.items, name) ? &found.kept
										  : &found.dropped) = name;

		/* Programs strip a file's last newline, and decode the password of a URL. */
		const char *stripped = trim(arena, secret), *password = password_in_url(arena, value);
		const char *forms[] = { strlen(stripped) < SHORTEST_MASKED ? secret : stripped,
					password ? percent_decode(arena, password) : "" };

		for_each_row(form, forms)
			if (strlen(*form) >= SHORTEST_MASKED && set_add(&values, *form))
				*list_add(arena, &found.values) = *form;
	}
	return found;
}

/* The same for each process of a container, and of no use in guessing the value. */
static const char *stand_in_for(struct arena *arena, const char *value, const char *salt,
				struct secrets *found)
{
	struct hash hash = hash_both(salt, strlen(salt), value, strlen(value));
	char *text = arena_alloc(arena, sizeof(hash) + 1);

	hex_encode(&hash, sizeof(hash) / 2, text);
	if (strlen(value) >= SHORTEST_MASKED)
		*list_add(arena, &found->stand_ins) = (struct pair){ value, text };
	return text;
}

/* A demotion withholds again, and a stand-in looks as secret as what it stands for. */
static struct strings not_yet_withheld(struct arena *arena, const struct process *process)
{
	scoped_set struct set withheld = { 0 };
	struct strings rest = { 0 };

	for_each(name, process->withheld)
		set_add(&withheld, *name);
	for_each(entry, process->env)
		if (!set_has(&withheld, name_of(arena, *entry)))
			*list_add(arena, &rest) = *entry;
	return rest;
}

struct secrets secrets_withhold(struct arena *arena, struct process *process, const struct level *level,
				const char *salt)
{
	struct secrets found = secrets_find(arena, not_yet_withheld(arena, process), level);
	scoped_set struct set dropped = { 0 };
	struct strings env = { 0 };

	if (found.dropped.count == 0)
		return found;
	for_each(name, found.dropped) {
		set_add(&dropped, *name);
		*list_add(arena, &process->withheld) = *name;
	}
	for_each(entry, process->env) {
		const char *name = name_of(arena, *entry), *value = strchr(*entry, '=');

		*list_add(arena, &env) = value && set_has(&dropped, name)
						 ? arena_format(arena, "%s=%s", name,
								stand_in_for(arena, value + 1, salt, &found))
						 : *entry;
	}
	*list_add(arena, &env) =
		arena_format(arena, DROPPED_VARIABLE "=%s", join(arena, process->withheld, ","));
	process->env = env;
	return found;
}

void secrets_keep(struct arena *arena, struct strings entries, struct strings *keep_env)
{
	*keep_env = strings_from(arena, keep_env->items);
	for_each(entry, entries)
		add_once(arena, keep_env, name_of(arena, *entry));
}
