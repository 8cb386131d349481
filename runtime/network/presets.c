#include "network/presets.h"

#include "base/subprocess.h"

#define CLIENT_TIMEOUT_MS (30 * SECOND_MS)

/* `pip config` leaves out the defaults, and the host that the default index keeps its files on. */
static const char pip_script[] =
	"import glob, sys\n"
	"sys.path += glob.glob('" PIP_WHEELS "')\n"
	"from pip._internal.commands import create_command\n"
	"from pip._internal.models.index import PyPI\n"
	"options = create_command('install').parse_args([])[0]\n"
	"print('index-url', options.index_url, sep='=')\n"
	"print('extra-index-url', ' '.join(options.extra_index_urls), sep='=')\n"
	"print('find-links', ' '.join(options.find_links), sep='=')\n"
	"print('trusted-host', ' '.join(options.trusted_hosts), sep='=')\n"
	"if any(url.startswith(PyPI.url) for url in [options.index_url, *options.extra_index_urls]):\n"
	"    print('files=https://' + PyPI.file_storage_domain)\n";

static const char *const pip_command[] = { "python3", "-c", pip_script, NULL };
static const char *const npm_command[] = { "npm", "config", "list", "--long", NULL };

/* Each client prints lines of KEY=VALUE. */
static const struct setting {
	const char *client, *key;
	const char *variable; /* NULL when the client needs none */
	bool holds_urls;
} settings[] = {
	{ "pip", "index-url", "PIP_INDEX_URL", true },
	{ "pip", "extra-index-url", "PIP_EXTRA_INDEX_URL", true },
	{ "pip", "find-links", "PIP_FIND_LINKS", true },
	{ "pip", "trusted-host", "PIP_TRUSTED_HOST", false },
	{ "pip", "files", NULL, true },
	{ "npm", "registry", "npm_config_registry", true },
};

/* Returns the URL without its password, which is not for the container. NULL for a local path. */
static const char *add_host(struct arena *arena, const char *text, struct egress_plan *plan)
{
	struct url url;

	if (!parse_url(arena, text, &url))
		return NULL;
	*list_add(arena, &plan->hosts) = format_endpoint(arena, url.at);
	return format_url(arena, &url);
}

static void add_setting(struct arena *arena, const struct setting *setting, const char *value,
			struct egress_plan *plan)
{
	struct strings words = split(arena, value, " \"");
	const char *kept = NULL;

	for_each(word, words) {
		const char *text = setting->holds_urls ? add_host(arena, *word, plan) : *word;

		if (text)
			kept = kept ? arena_format(arena, "%s %s", kept, text) : text;
	}
	if (kept && setting->variable)
		*list_add(arena, &plan->defaults) = arena_format(arena, "%s=%s", setting->variable, kept);
}

static void add_line(struct arena *arena, const char *client, const char *line, struct egress_plan *plan)
{
	const char *key = text_before(arena, line, " ="), *equals = strchr(line, '=');
	/* npm can have a registry for each scope. */
	struct setting scope = { client, key, arena_format(arena, "npm_config_%s", key), true };

	if (!equals)
		return;
	if (key[0] == '@' && ends_with(key, ":registry"))
		add_setting(arena, &scope, equals + 1, plan);
	for_each_row(setting, settings)
		if (same(setting->client, client) && same(setting->key, key))
			add_setting(arena, setting, equals + 1, plan);
}

int egress_add_preset(struct arena *arena, const char *name, struct egress_plan *plan, struct error *err)
{
	const char *const *command = same(name, "pip") ? pip_command : npm_command;
	size_t earlier = plan->hosts.count;
	/* Not in our caller's directory, whose .npmrc or Python files may be the untrusted code's. */
	scoped_subprocess struct subprocess client = {
		.path = find_program(arena, command[0]),
		.args = command,
		.directory = "/",
		.timeout_ms = CLIENT_TIMEOUT_MS,
		.is_interruptible = true,
	};

	if (!client.path)
		return fail(err, "%s is not installed on the host: list the registry's hosts instead",
			    command[0]);
	if (subprocess_check(&client, err) < 0)
		return client.errors.data && strstr(client.errors.data, "No module named 'pip'")
			       ? fail(err, "the host has no pip: install python3-pip or python3-venv")
			       : fail_while(err, "ask the host's %s for its settings", name);

	struct strings lines = split(arena, client.output.data ? client.output.data : "", "\n");

	for_each(line, lines)
		add_line(arena, name, *line, plan);
	return plan->hosts.count > earlier ? 0
					   : fail(err, "the host's %s names no http or https registry", name);
}
