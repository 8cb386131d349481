#include <signal.h>

#include "../fuzz/targets.h"
#include "base/passwd.h"
#include "base/signals.h"
#include "base/yaml.h"
#include "cgroup/cgroup.h"
#include "linux/process_stat.h"
#include "unit.h"

static void sizes_and_times(struct arena *arena)
{
	const struct word sizes[] = {
		{ "7", 7 }, { "64m", 64 * MIB }, { "1.5G", 1536 * MIB }, { "2 KiB", 2048 }
	};
	const struct word times[] = { { "2", 2000 }, { "500ms", 500 }, { "1.5min", 90000 }, { ".5S", 500 } };
	const char *const wrong[] = {
		"", "m", "-1", "1e3", "1.", "1 2", "0x10", "99999999999999999999", "9999999999999h"
	};
	uint64_t value;

	for_each_row(size, sizes)
		CHECK(parse_size(size->name, &value) && value == size->value);
	for_each_row(time, times)
		CHECK(parse_duration(time->name, &value) && value == time->value);
	for_each_row(text, wrong)
		CHECK(!parse_size(*text, &value) && !parse_duration(*text, &value));
	CHECK_TEXT(format_size(arena, 1536 * MIB), "1536 MiB");
	CHECK_TEXT(format_duration(arena, 120000), "2 min");
}

static void signals(struct arena *arena)
{
	const struct word names[] = {
		{ "9", SIGKILL }, { "kill", SIGKILL }, { "SigTerm", SIGTERM }, { "IO", SIGIO }
	};
	int signal;

	for_each_row(name, names)
		CHECK(parse_signal(name->name, &signal) && signal == (int)name->value);
	CHECK(!parse_signal("65", &signal) && !parse_signal("SIG", &signal) && !parse_signal("-9", &signal));
}

static void large_integers(struct arena *arena)
{
	const char text[] = "{\"most\": 18446744073709551615, \"more\": 18446744073709551616}";
	struct json *root = NULL;
	struct error err;
	uint64_t value = 0;

	CHECK(json_parse(arena, text, strlen(text), &root, &err) == 0);
	CHECK(json_get_unsigned(root, "most", &value) && value == UINT64_MAX);
	CHECK(!json_get_unsigned(root, "more", &value));
}

/* The document as JSON, or the error. */
static const char *read_yaml(struct arena *arena, const char *text)
{
	scoped_buffer struct buffer out = { 0 };
	struct json *root;
	struct error err;

	if (yaml_parse(arena, text, strlen(text), &root, &err) < 0)
		return arena_format(arena, "%s", err.text);
	json_print(root, JSON_ONE_LINE, &out);
	return join(arena, split(arena, out.data, "\"\n"), "");
}

static void yaml_aliases(struct arena *arena)
{
	const struct pair cases[] = {
		{ "[&a 1, *a, &a [2], *a, &b , *b]", "[1,1,[2],[2],null,null]" },
		{ "[&a {k: 1, l: 1}, {k: 2, <<: *a}, {<<: *a, l: 3}]", "[{k:1,l:1},{k:2,l:1},{l:3,k:1}]" },
		{ "[&a {k: 1}, &b {k: 2, l: [2]}, &c {<<: [*a, *b]}, {<<: *c}]",
		  "[{k:1},{k:2,l:[2]},{k:1,l:[2]},{k:1,l:[2]}]" },
		{ "[{<<: &a {k: [1]}, l: 2}, *a]", "[{l:2,k:[1]},{k:[1]}]" },
		{ "{x-a: &a 1, x-b: 2, k: {x-c: *a}}", "{k:{x-c:1}}" },
		{ "k: &a [1, *a]", "line 1, column 11: no value that ends before here is marked &a" },
		{ "k: *a\nl: &a 1", "line 1, column 4: no value that ends before here is marked &a" },
		{ "k: &a 1\nl: {<<: *a}", "line 2, column 5: l[\"<<\"]: give keys with values" },
	};

	for_each_row(row, cases)
		CHECK_TEXT(arena_format(arena, "%.*s", (int)strlen(row->value), read_yaml(arena, row->key)),
			   row->value);
}

/* `count` lines, each of which puts the line before it into `format`. */
static const char *chain(struct arena *arena, const char *first, const char *format, int count)
{
	struct strings lines = { 0 }, pieces = split(arena, format, "@");

	*list_add(arena, &lines) = arena_format(arena, "- &0 %s", first);
	for (int i = 1; i < count; i++)
		*list_add(arena, &lines) = arena_format(
			arena, "- &%d %s", i, join(arena, pieces, arena_format(arena, "*%d", i - 1)));
	return read_yaml(arena, join(arena, lines, "\n"));
}

static void yaml_bounds(struct arena *arena)
{
	const char *const limit = "aliases repeat more than the limit of 100000 values or 16 MiB";

	CHECK(after_prefix(chain(arena, "a", "[@, @]", 15), "[a,[a,a],[[a,a],[a,a]],"));
	CHECK_TEXT(chain(arena, "a", "[@, @]", 30), arena_format(arena, "line 16, column 13: %s", limit));
	CHECK(ends_with(chain(arena, "{k: a}", "{a: {<<: @}, b: {<<: @}}", 30), limit));
	CHECK(ends_with(chain(arena, arena_format(arena, "%0100000d", 0), "[@, @]", 10), limit));
	CHECK(ends_with(chain(arena, "a", "[@]", 70), "nested too deeply"));
	CHECK(ends_with(chain(arena, "a", "a", 1001), "there are more than 1000 anchors"));
}

static void process_names(struct arena *arena)
{
	scoped_buffer struct buffer text = { 0 };
	struct process_stat stat;

	buffer_add_text(&text, "7 (a) Z 1 (b)) S");
	for (int field = 4; field <= 52; field++)
		buffer_add_text(&text, arena_format(arena, " %d", field));
	CHECK(parse_process_stat(text.data, &stat) && stat.state == 'S' && stat.start_time == 22 &&
	      stat.wait_status == 52);
}

static void accounts(struct arena *arena)
{
	const char text[] = "5:x:0:0::/root:/bin/sh\nbroken\nuser:x:5:5::/home/user:/bin/sh";

	CHECK_TEXT(passwd_find(arena, text, 5).home, "/home/user");
	CHECK(!passwd_find(arena, text, 6).home);
}

static void cgroup_paths(struct arena *arena)
{
	const char own[] = "3:cpu,cpuacct:/a/b\n2:name=systemd:/c\n0::/d/e\n";
	struct cgroup hybrid = cgroup_plan(arena, 1, own, "box");

	CHECK(hybrid.dirs.count == 3);
	CHECK_TEXT(hybrid.dirs.items[0].path, "cpu/a/b/box");
	CHECK_TEXT(hybrid.dirs.items[1].path, "systemd/c/box");
	CHECK_TEXT(hybrid.dirs.items[2].path, "unified/d/e/box");
	CHECK_TEXT(cgroup_plan(arena, 2, own, "box").dirs.items->path, "./d/box");
	CHECK_TEXT(cgroup_plan(arena, 2, own, "/top/box").dirs.items->path, "./top/box");
}

static void long_errors(struct arena *arena)
{
	struct error err;

	errno = ENOENT;
	fail_errno(&err, "open %05000d", 0);
	fail_while(&err, "mount %05000d", 0);
	CHECK(after_prefix(err.text, "mount 0") && ends_with(err.text, ": no such file or directory"));
}

/* The targets abort when a promise is broken. */
static void damaged_inputs(struct arena *unused)
{
	for_each_registered(target, fuzz_targets) {
		for (int round = 0; round < rounds(2000); round++) {
			scoped_arena struct arena arena = { 0 };
			size_t length = strlen(target->seed);
			char *text = arena_copy(&arena, target->seed, length);

			for (uint64_t changes = random_below(4); changes > 0; changes--)
				text[random_below(length)] =
					(char)(random_below(2) ? (int)random_below(256)
							       : target->seed[random_below(length)]);
			target->run(&arena, text, length);
		}
	}
}

// clang-format off
UNIT_TESTS(
	{ "sizes and times are read as people write them", sizes_and_times },
	{ "signals are read by number or by name", signals },
	{ "JSON integers keep all 64 bits", large_integers },
	{ "YAML's aliases and merge keys are expanded", yaml_aliases },
	{ "aliases that multiply are refused at a limit", yaml_bounds },
	{ "a process cannot forge its start time through its name", process_names },
	{ "digits in /etc/passwd are matched as an id, never as a name", accounts },
	{ "cgroup paths are placed as runc places them", cgroup_paths },
	{ "a long error keeps its cause", long_errors },
	{ "every parser keeps its promises on damaged input", damaged_inputs }
);
// clang-format on
