#include "targets.h"

#include <assert.h>

#include "audit/verify.h"
#include "base/file.h"
#include "base/passwd.h"
#include "base/path.h"
#include "base/spelling.h"
#include "base/utf8.h"
#include "base/yaml.h"
#include "cli/options.h"
#include "container/container.h"
#include "linux/channel.h"
#include "linux/process_stat.h"
#include "policy/tighten.h"
#include "sandbox/snippet.h"

static struct error err;

static void json(struct arena *arena, const char *text, size_t length)
{
	scoped_buffer struct buffer once = { 0 };
	scoped_buffer struct buffer twice = { 0 };
	struct json *root;

	if (json_parse(arena, text, length, &root, &err) < 0)
		return;
	json_print(root, JSON_ONE_LINE, &once);
	int reparsed = json_parse(arena, once.data, once.length, &root, &err);

	assert(reparsed == 0);
	json_print(root, JSON_ONE_LINE, &twice);
	assert(same(once.data, twice.data) && strchr(once.data, '\n') == once.data + once.length - 1);
}

static void check_family(const struct json *node)
{
	size_t count = 0;

	json_for_each(child, node) {
		assert(child->parent == node && child->line > 0 && !same(child->key, "<<"));
		assert(!child->key || json_get(node, child->key) == child);
		check_family(child);
		count++;
	}
	assert(node->text || count == node->length);
}

static void yaml(struct arena *arena, const char *text, size_t length)
{
	struct json *root;

	if (yaml_parse(arena, text, length, &root, &err) == 0)
		check_family(root);
}

/* The first line is the text to find in the rest. */
static void spelling(struct arena *arena, const char *text, size_t length)
{
	const char *wanted = text_before(arena, text, "\n");
	size_t skipped = strlen(wanted) + (strlen(wanted) < length);

	assert(find_spelling(wanted, text + skipped, length - skipped).length <= length - skipped);
	assert(find_spelling(wanted, text, length).length >= strlen(wanted));
}

static void config(struct arena *arena, const char *text, size_t length)
{
	struct spec *spec = NULL;
	struct level level;
	struct json *root;

	if (json_parse(arena, text, length, &root, &err) < 0 || spec_decode(root, &spec, &err) < 0)
		return;
	assert(spec->process->args.count > 0 && spec->process->cwd[0] == '/');
	if (policy_level(&builtin_policy, "untrusted", &level, &err) == 0 &&
	    tighten_spec(arena, spec, &level, &err) == 0)
		assert(spec->process->user.uid != 0 && spec->os.resources.memory.limit > 0 &&
		       spec->os.resources.cpu.quota > 0);
}

static void state(struct arena *arena, const char *text, size_t length)
{
	struct state value = { 0 };

	if (schema_parse(arena, &state_schema, text, length, &value, &err) == 0)
		assert(value.version == STATE_FORMAT_VERSION && value.bundle && value.init.pid <= INT32_MAX);
}

static void scan_report(struct arena *arena, const char *text, size_t length)
{
	struct scan_report from_hook = { 0 };

	if (schema_parse(arena, &scan_report_schema, text, length, &from_hook, &err) == 0)
		assert(verdict_reason(arena, &from_hook));
}

static void audit_record(struct arena *arena, const char *text, size_t length)
{
	struct record record;
	struct link receipt;

	if (record_parse(arena, text, length, &record, &err) == 0)
		assert(record.signed_length < length);
	if (record.fields && receipt_from_json(record.fields, &receipt, &err) == 0)
		assert(strlen(receipt.hash.hex) == 64);
}

static void words(struct arena *arena, const char *text, size_t length)
{
	uint64_t value, again;
	int signal;

	if (parse_size(text, &value))
		assert(parse_size(format_size(arena, value), &again) && again == value);
	if (parse_duration(text, &value))
		assert(parse_duration(format_duration(arena, value), &again) && again == value);
	if (parse_signal(text, &signal))
		assert(signal >= 0 && signal <= 64);
	parse_signed(text, &(int64_t){ 0 });
	parse_thousandths(text, &value);
	scope_name(arena, text, "id", false, &(struct scope){ 0 }, &err);
	parse_id_set(text, &(struct id_set){ 0 });
	assert(is_utf8(printable(arena, text)) && !strpbrk(printable(arena, text), "\n\033"));
	assert(path_join(arena, "/", text)[0] == '/' && !path_climbs(path_normalise(arena, text)));
}

static void kernel_text(struct arena *arena, const char *text, size_t length)
{
	struct account account = passwd_find(arena, text, 0);

	assert(!account.name == !account.home);
	parse_process_stat(text, &(struct process_stat){ 0 });
	assert(cgroup_plan(arena, 1, text, "box").dirs.count >=
	       cgroup_plan(arena, 2, text, "box").dirs.count);
}

static void message(struct arena *arena, const char *text, size_t length)
{
	struct message sent = { 0 }, received;
	scoped_fd int parent = -1;
	scoped_fd int child = -1;

	/* Repeated, so that a short input still fills the message. */
	for (size_t i = 0; i < sizeof(sent) && length > 0; i++)
		((char *)&sent)[i] = text[i < 8 ? i % length : length - 1];
	sent.kind &= UINT8_MAX;
	if (channel_open(&parent, &child, &err) == 0 && write_all(child, &sent, sizeof(sent)) == 0 &&
	    channel_receive(parent, &received, NULL, &err) < 0)
		assert(strlen(err.text) < sizeof(err.text) && err.kind <= ERROR_NOT_FOUND);
}

static void flags(struct arena *arena, const char *text, size_t length)
{
	struct values {
		bool on;
		uint32_t count;
		struct strings list;
	} values = { 0 };
	static const struct option options[] = {
		{ "on", "o", NULL, set_switch, offsetof(struct values, on) },
		{ "count", NULL, "N", set_count, offsetof(struct values, count) },
		{ "add", "a", "TEXT", add_text, offsetof(struct values, list) },
		{ 0 },
	};
	struct strings args = split(arena, text, " ");
	struct command_line line = { 0 };

	options_parse(arena, (char *const *)strings_or_none(args), &(struct option_group){ options, &values },
		      1, length % 2, &line, &err);
	assert(line.operands.count + values.list.count <= args.count);
}

static void snippet_text(struct arena *arena, const char *text, size_t length)
{
	scoped_fd int root_fd = open_directory(AT_FDCWD, "/usr/bin");
	struct snippet snippet = { 0 };

	if (snippet_load(arena, &(struct snippet_request){ .code = text }, root_fd, &snippet, &err) == 0)
		assert(after_prefix(snippet.path, "/code/"));
}

#define TEN " 0 1 2 3 4 5 6 7 8 9"
#define HASH "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

// clang-format off
FUZZ_TARGETS(
	{ "json", json, JSON({"a": [1, -2.5e3, true, null, "\u00e9\n\ud83d\ude00"], "b": {"": 18446744073709551615}}) },
	{ "yaml", yaml, "x-a: &a {k: &b [1, ~], l: {m: *b}}\nc: &c\n  <<: [*a, {n: 2}]\n  k: 3\nd: {<<: *c}\n" },
	{ "spelling", spelling, "a\\' \xc3\xa9\xf0\x9f\x98\x80%\t\na\\\\'\\'' ' +\n '\\303\\xa9\\ud83d\\ude00%\\t" },
	{ "config", config, JSON({
		"ociVersion": "1.3.0", "root": {"path": "r"}, "hostname": "h",
		"process": {"args": ["a"], "cwd": "/", "env": ["A=1"], "user": {"uid": 0, "additionalGids": [0]},
			"capabilities": {"bounding": ["CAP_KILL"]}, "scheduler": {"policy": "SCHED_BATCH", "nice": 1},
			"rlimits": [{"type": "RLIMIT_FSIZE", "soft": 1, "hard": 2}]},
		"mounts": [{"destination": "/t", "type": "tmpfs", "options": ["size=10%", "ro", "rprivate"]},
			{"destination": "/b", "source": "s", "options": ["rbind", "idmap"]}],
		"hooks": {"prestart": [{"path": "/h", "timeout": 1}]},
		"linux": {"namespaces": [{"type": "uts"}, {"type": "user"}, {"type": "mount"}, {"type": "ipc"}],
			"uidMappings": [{"containerID": 0, "hostID": 9, "size": 9}],
			"gidMappings": [{"containerID": 0, "hostID": 9, "size": 9}], "sysctl": {"kernel.sem": "1"},
			"resources": {"memory": {"limit": 9, "swap": 9}, "cpu": {"quota": 1000, "period": 1000, "cpus": "0-1"},
				"devices": [{"allow": true, "type": "c", "major": 1, "access": "rw"}], "unified": {"io.max": "1"}},
			"seccomp": {"defaultAction": "SCMP_ACT_ERRNO", "syscalls": [{"names": ["read"],
				"action": "SCMP_ACT_ALLOW", "args": [{"index": 1, "value": 2, "op": "SCMP_CMP_EQ"}]}]}}}) },
	{ "state", state, JSON({"version": 1, "id": "a", "bundle": "/", "rootfs": "/", "created": "", "boot_id": "",
		"trust": "oci", "cgroup": {"version": 1, "dirs": [{"controllers": "", "path": "a"}]}, "init": {"pid": 1}}) },
	{ "scan_report", scan_report, JSON({"verdict": "low", "skipped": ["a"], "errors": [], "metrics": {"/proc/self/fd/3": {}},
		"results": [{"test_id": "B106", "issue_severity": "HIGH", "line_number": 1, "issue_text": "t"}]}) },
	{ "audit_record", audit_record,
	  "{\"version\":1,\"seq\":1,\"hash\":\"" HASH "\",\"prev\":\"0\",\"key\":\"0\",\"signature\":\"" HASH HASH "\"}" },
	{ "words", words, "1.5m" },
	{ "kernel_text", kernel_text, "root:x:0:0::/root:/bin/sh\n2:cpu,cpuacct:/a\n0::/b/c\n1 (a) b) S" TEN TEN TEN TEN TEN },
	{ "message", message, (const char[]){ MSG_FAILED, 'x', 0 } },
	{ "flags", flags, "-o --count=3 id -a x --on=false -- --add" },
	{ "snippet", snippet_text, "#!/usr/bin/env python3.11" }
);
// clang-format on
