/* The scan hook's readers: of shell code, of command lines and imports, and of each scanner's report. */

#include <assert.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/utf8.h"
#include "find/command.h"
#include "find/modules.h"
#include "targets.h"
#include "tools/conditions.h"
#include "tools/newer_python.h"

static void shell(struct arena *arena, const char *text, size_t length)
{
	struct shell_script script = { 0 };

	shell_split(arena, text, &script);
	assert(script.commands.count <= length);
	for_each(command, script.commands)
		assert((*command)->words.count > 0 && (*command)->line >= 1 && (*command)->line <= length);
}

/* The root is a small directory that no program is in, so each is known by its name alone. */
static void code(struct arena *arena, const char *text, size_t length)
{
	scoped_fd int root_fd = open_directory(AT_FDCWD, "/proc/self/ns");
	struct code found = { arena, root_fd, .steps = MAX_STEPS - 300 };
	struct search search = { &found, strings_from(arena, (const char *[]){ "/", NULL }), .depth = 1 };
	const struct source source = { "text", text, length };

	examine_command(&search, (const char *[]){ "sh", "-c", "--", text, "zero", "one", NULL });
	add_python_imports(&found, &source, search.directories);
	add_node_imports(&found, &source, "/");
	assert(search.depth == 1 && !search.script);
	assert(found.sources.count > 0 && (!is_utf8(text) || same(found.sources.items[0]->text, text)));
}

static void notebook(struct arena *arena, const char *text, size_t length)
{
	scoped_fd int root_fd = open_directory(AT_FDCWD, "/proc/self/ns");
	struct code found = { arena, root_fd, .steps = MAX_STEPS - 300 };
	struct search search = { &found, strings_from(arena, (const char *[]){ "/", NULL }), .depth = 1 };

	examine_notebook_text(&search, "/a.ipynb", text, length);
	assert(found.sources.count + found.skipped.count > 0);
}

static void type_defaults(struct arena *arena, const char *text, size_t length)
{
	char *copy = arena_copy(arena, text, length);

	hide_type_defaults(copy);
	for (size_t i = 0; i < length; i++)
		assert(copy[i] == text[i] || (text[i] == '=' && copy[i] == ','));
}

static void osv_report(struct arena *arena, const char *text, size_t length)
{
	const struct source *source = &(struct source){ "uv.lock", "older\nold\n", 10, SCAN_PACKAGES };
	struct job job =
		job_new(arena, &(struct scan_policy){ 0 }, osv_scanner, (struct sources){ &source, 1, 1 });

	job_read(&job, text, length, &(struct error){ 0 });
	for_each(finding, job.results.findings)
		assert(finding->line >= 1 && finding->line <= 3);
}

static void check_report(struct arena *arena, struct scanner scanner, const char *text, size_t length)
{
	const struct source *source = &(struct source){ "job.py", "key = 'abcdef123456'", 20, SCAN_PYTHON };
	struct job job =
		job_new(arena, &(struct scan_policy){ 0 }, scanner, (struct sources){ &source, 1, 1 });
	struct error err;

	if (job_read(&job, text, length, &err) < 0)
		return;
	assert(job.covered[0] || job.results.gaps.count > 0);
	for_each(finding, job.results.findings)
		assert(job_find(&job, finding->file) == 0 && finding->line >= 1 &&
		       finding->severity <= SEVERITY_HIGH && !strstr(finding->message, " abcdef123456 "));
}

static void reports(struct arena *arena, const char *text, size_t length)
{
	struct sarif_scanner own = { "own", strings_from(arena, (const char *[]){ "own", NULL }) };

	check_report(arena, bandit_scanner, text, length);
	check_report(arena, semgrep_scanner, text, length);
	check_report(arena, gitleaks_scanner, text, length);
	check_report(arena, sarif_scanner(&own), text, length);
}

static void try_conditions(struct conditions *conditions)
{
	const char *text = "key = abc\n";

	conditions->deadline = NO_DEADLINE;
	conditions_hold(conditions, SCAN_SHELL, text, strlen(text));
	conditions_close(conditions);
}

static void conditions(struct arena *arena, const char *text, size_t length)
{
	struct conditions parsed = { 0 };

	if (json_parse(arena, text, length, &parsed.rules, &(struct error){ 0 }) == 0)
		try_conditions(&parsed);
}

static void gitleaks_rules(struct arena *arena, const char *text, size_t length)
{
	scoped_fd int fd = memory_file("program", text, length);
	struct job job = { arena, .program = arena_format(arena, "/proc/self/fd/%d", fd) };
	struct conditions derived = { json_new(arena, JSON_ARRAY) };

	gitleaks_scanner.derive(&job, NULL, &derived, &(struct error){ 0 });
	assert(derived.rules->length >= 2);
	try_conditions(&derived);
}

#define SCRIPT \
	"cd a; A=1 env -S'python3 -uW x' -m a.b \"$@\" 2>&1 <in\ncat >a.py <<-'E'\n\tfrom a import b\n\tE\n" \
	"case $(node -r ./a -e 'require(\"b\")') in a|b) eval `x` ;; esac; f() { [[ ${a:-$((1))} ]] || . ./b; }\n"

// clang-format off
FUZZ_TARGETS(
	{ "shell", shell, SCRIPT },
	{ "scanned-code", code, SCRIPT },
	{ "notebook", notebook, "{\"cells\": [{\"cell_type\": \"code\", \"source\": [\n\"a = !ls\\n\", \"%timeit -n 1 b?\"]},\n"
		"{\"cell_type\": \"code\", \"source\": \"%%script sh\\nls\"}], \"metadata\": {\"kernelspec\": {\"language\": \"python\"}}}" },
	{ "type-defaults", type_defaults, "class A[T = (int), U = 'a']:\n\tdef f[V=a[b]](c=1): ...\n" },
	{ "osv-report", osv_report, JSON({"results": [{"source": {"path": "/code/source0"}, "packages": [{"package": {"name": "old",
		"version": "1"}, "vulnerabilities": [{"id": "MAL-1", "summary": "a"}], "groups": [{"ids": ["MAL-1"], "max_severity": "1"}]}]}]}) },
	{ "conditions", conditions, JSON([{"languages": 7, "if": ["Some", ["And", [["Pred", ["Idents", ["key"]]],
		["Or", [["Pred", ["Regexp", "x+"]], "None"]]]]]}]) },
	{ "gitleaks-rules", gitleaks_rules, "[[rules]]\nregex = '''a.d'''\nkeywords = [\n\"key\",\n]\n[rules.allowlist]\n" },
	{ "bandit-report", reports, JSON({"metrics": {"/code/source0.py": {}}, "errors": [{"filename": "a", "reason": "b"}],
		"results": [{"test_id": "B1", "filename": "/code/source0.py", "line_number": 1, "issue_severity": "HIGH",
			"issue_text": "the abcdef123456 key"}]}) },
	{ "semgrep-report", reports, JSON({"paths": {"scanned": ["/code/source0.py"]}, "skipped_rules": [],
		"errors": [{"error_type": ["PartialParsing", []], "location": {"path": "/code/source0.py", "start": {"line": 1}}}],
		"results": [{"check_id": "a", "path": "/code/source0.py", "start": {"line": 1},
			"extra": {"severity": "ERROR", "message": "b"}}]}) },
	{ "gitleaks-report", reports, JSON([{"RuleID": "a", "File": "/code/source0.py", "StartLine": 1, "Description": "b"}]) },
	{ "sarif-report", reports, JSON({"runs": [{"tool": {"driver": {"rules": [{"id": "a", "defaultConfiguration": {"level": "note"}}]}},
		"invocations": [{"executionSuccessful": true, "toolExecutionNotifications": [{"level": "error"}],
			"ruleConfigurationOverrides": [{"descriptor": {"index": 0}, "configuration": {"level": "error"}}]}],
		"artifacts": [{"location": {"uri": "source0.py"}}],
		"results": [{"kind": "open", "rule": {"index": 0, "toolComponent": {"index": 0}}, "provenance": {"invocationIndex": 0},
			"locations": [{"physicalLocation": {"artifactLocation": {"index": 0}}}]}, {"ruleId": "a", "message": {"text": "b"}, "locations": [{"physicalLocation":
			{"artifactLocation": {"uri": "file:///code/source0.py"}, "region": {"startLine": 1}}}]}]}]}) });
// clang-format on
