#include "bandit.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "base/cache.h"
#include "base/file.h"
#include "base/subprocess.h"

/* Bandit gets the bytes and no path, so no name or neighbouring file can change what it does. */
#define SOURCE_FD 3
#define SOURCE_PATH "/proc/self/fd/3"
#define TIMEOUT_MS MINUTE_MS
#define MAX_ADDRESS_SPACE (2 * GIB)

static const char *const arguments[] = {
	"bandit",    "--quiet", "--format",  "json", "--ignore-nosec", "--ini", "/dev/null",
	"--exclude", "",	SOURCE_PATH, NULL,
};

/* Ordinary code trips these, and they are no danger to the host. */
static const char *const everyday_rules[] = {
	"B108", /* a file in /tmp */
	"B113", /* a request with no timeout */
	"B303", /* a weak hash */
	"B309", /* HTTPSConnection, as it was in Python 2 */
	"B310", /* urlopen() */
	"B311", /* `random` */
	"B322", /* input(), as it was in Python 2 */
	"B324", /* a weak hash */
	NULL,
};
/* Their text quotes the password. */
static const char *const password_rules[] = { "B105", "B106", "B107", NULL };

static const struct word severities[] = {
	{ "UNDEFINED", SEVERITY_LOW },
	{ "LOW", SEVERITY_LOW },
	{ "MEDIUM", SEVERITY_MEDIUM },
	{ "HIGH", SEVERITY_HIGH },
	{ 0 },
};

static const struct field result_fields[] = {
	REQUIRED(finding, "test_id", rule, AS_STRING),
	REQUIRED(finding, "issue_severity", severity, AS_WORD(uint32_t, severities)),
	REQUIRED(finding, "line_number", line, AS_U32),
	REQUIRED(finding, "issue_text", message, AS_STRING),
	{ 0 },
};

static const struct field output_fields[] = {
	REQUIRED(scan_report, "results", findings, AS_LIST(AS_OBJECT(struct finding, result_fields, NULL))),
	{ 0 },
};

int bandit_read_output(struct arena *arena, const struct buffer *output, struct scan_report *report,
		       struct error *err)
{
	struct json *root;

	if (json_parse(arena, output->data, output->length, &root, err) < 0 ||
	    schema_decode(AS_OBJECT(struct scan_report, output_fields, NULL), root, report, err) < 0)
		return fail_while(err, "read its report");
	/* It exits with 0 for a file that it could not parse, or left out. */
	json_for_each(error, json_get(root, "errors"))
		return fail(err, "%s",
			    json_get_string(error, "reason") ? json_get_string(error, "reason")
							     : "it gave up");
	if (!json_get(json_get(root, "metrics"), SOURCE_PATH))
		return fail(err, "it left the file out");
	for_each(finding, report->findings) {
		finding->scanner = "bandit";
		finding->file = "";
		if (strings_contain(everyday_rules, finding->rule))
			finding->severity = SEVERITY_LOW;
		if (strings_contain(password_rules, finding->rule))
			finding->message = "Possible hardcoded password";
	}
	return 0;
}

static int confine(const void *context, struct error *err)
{
	const struct source *source = context;
	int fd = memory_file("source", source->text, source->length);

	if (fd < 0 || dup2(fd, SOURCE_FD) < 0 || fcntl(SOURCE_FD, F_SETFD, 0) < 0)
		return fail_errno(err, "hand over the source");
	/* This fails only when the limit is lower already. */
	setrlimit(RLIMIT_AS, &(struct rlimit){ MAX_ADDRESS_SPACE, MAX_ADDRESS_SPACE });
	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 ? fail_errno(err, "set no-new-privileges") : 0;
}

static int run(struct arena *arena, const char *program, const struct source *source,
	       struct scan_report *found, struct error *err)
{
	/* HOME finds an install by `pip --user`. Nothing else of our caller's may steer Python. */
	const char *home = getenv("HOME");
	const char *env[] = { "PATH=" DEFAULT_PATH, "LC_ALL=C.UTF-8",
			      home ? arena_format(arena, "HOME=%s", home) : NULL, NULL };
	scoped_subprocess struct subprocess bandit = {
		.path = program,
		.args = arguments,
		.env = env,
		.directory = "/",
		.timeout_ms = TIMEOUT_MS,
		.prepare = confine,
		.context = source,
	};

	if (subprocess_run(&bandit, err) < 0)
		return -1;
	/* It exits with 1 for findings, and so does Python for a crash. */
	if ((bandit.status.code != 0 && bandit.status.code != 1) || bandit.output.length == 0)
		return subprocess_blame(&bandit, err);
	/* A check that crashes is logged, and the report says nothing of it. */
	if (strstr(bandit.errors.data, "Bandit internal error"))
		return fail(err, "one of its checks crashed");
	return bandit_read_output(arena, &bandit.output, found, err);
}

/* Bandit's own report quotes the code, which is not to be kept. */
static void store(struct arena *arena, const struct cache_entry *entry, const struct scan_report *found)
{
	scoped_buffer struct buffer text = { 0 };

	json_print(schema_encode(arena, &scan_report_schema, found), JSON_ONE_LINE, &text);
	cache_store(entry, text.data, text.length);
}

static bool load(struct arena *arena, const struct cache_entry *entry, struct scan_report *found)
{
	scoped_buffer struct buffer text = { 0 };
	struct error ignored;

	return cache_load(entry, &text) &&
	       schema_parse(arena, &scan_report_schema, text.data, text.length, found, &ignored) == 0;
}

int bandit_scan(struct arena *arena, const struct source *source, int cache_fd, struct scan_report *report,
		bool *cached, struct error *err)
{
	const char *program = find_program(arena, "bandit");
	scoped_cache_entry struct cache_entry entry = cache_entry(cache_fd, "bandit");
	struct scan_report found = { 0 };
	struct stat info;

	if (!program || stat(program, &info) < 0)
		return fail(err, "it is not installed");
	/* An upgrade writes the program anew. */
	cache_key_add_text(&entry, program);
	cache_key_add_number(&entry, info.st_ino);
	cache_key_add_number(&entry, (uint64_t)info.st_ctime);
	cache_key_add_text(&entry, source->sha256);
	if (!(*cached = load(arena, &entry, &found))) {
		found = (struct scan_report){ 0 };
		if (run(arena, program, source, &found, err) < 0)
			return -1;
		store(arena, &entry, &found);
	}
	for_each(finding, found.findings) {
		finding->file = source->name;
		*list_add(arena, &report->findings) = *finding;
	}
	return 0;
}
