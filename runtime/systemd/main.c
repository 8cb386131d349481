/*
 * maisbx-systemd: asks systemd, over D-Bus, for what maisbx needs of a scope. It is a program of its own so
 * that the one which enters containers stays static.
 */
#include <systemd/sd-bus.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/number.h"
#include "base/text.h"

#define MANAGER "org.freedesktop.systemd1", "/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager"
#define JOB_TIMEOUT_MS (30 * SECOND_MS)
/* For systemd to notice that the last container of this name has ended. */
#define REUSE_TIMEOUT_MS (2 * SECOND_MS)

#define scoped_bus __attribute__((cleanup(sd_bus_flush_close_unrefp)))
#define scoped_message __attribute__((cleanup(sd_bus_message_unrefp)))
#define scoped_bus_error __attribute__((cleanup(sd_bus_error_free)))

static int blame(int result, const sd_bus_error *cause, struct error *err)
{
	errno = -result;
	return cause && cause->message ? fail(err, "%s", cause->message) : fail_errno(err, "talk to systemd");
}

struct job {
	const char *path;
	bool is_over, is_done;
};

static int on_job_removed(sd_bus_message *signal, void *context, sd_bus_error *unused)
{
	struct job *job = context;
	const char *path, *result;

	if (sd_bus_message_read(signal, "uoss", NULL, &path, NULL, &result) > 0 && same(path, job->path)) {
		job->is_over = true;
		job->is_done = same(result, "done");
	}
	return 0;
}

static int await_job(sd_bus *bus, const struct job *job, struct error *err)
{
	for (uint64_t deadline = now_ms() + JOB_TIMEOUT_MS; !job->is_over;) {
		int result = sd_bus_process(bus, NULL);

		if (result == 0)
			result = sd_bus_wait(bus, (uint64_t)poll_timeout(deadline) * 1000);
		if (result < 0)
			return blame(result, NULL, err);
		if (now_ms() >= deadline)
			return fail(err, "systemd did not finish in time");
	}
	return job->is_done ? 0 : fail(err, "it failed: see `journalctl`");
}

static int parse_pid(const char *text, uint32_t *pid, struct error *err)
{
	uint64_t number;

	if (!parse_unsigned(text, &number) || number == 0 || number > INT32_MAX)
		return fail(err, "%s is not a pid", text);
	*pid = (uint32_t)number;
	return 0;
}

/* An empty list is the empty set. */
static int add_id_set(sd_bus_message *call, const char *list)
{
	struct id_set set = { 0 };
	uint8_t mask[sizeof(set.bits)];

	if (!is_empty(list) && !parse_id_set(list, &set))
		return -EINVAL;
	for (size_t i = 0; i < sizeof(mask); i++)
		mask[i] = (uint8_t)(set.bits[i / sizeof(long)] >> 8 * (i % sizeof(long)));
	return sd_bus_message_append_array(call, 'y', mask, sizeof(mask));
}

static int add_value(sd_bus_message *call, const char *type, const char *text)
{
	scoped_arena struct arena arena = { 0 };
	uint64_t number;

	if (same(type, "ay"))
		return add_id_set(call, text);
	if (same(type, "as"))
		return sd_bus_message_append_strv(call, (char **)split(&arena, text, ",").items);
	if (same(type, "s"))
		return sd_bus_message_append(call, "s", text);
	if (same(type, "b") && (same(text, "true") || same(text, "false")))
		return sd_bus_message_append(call, "b", same(text, "true"));
	if (!parse_unsigned(text, &number))
		return -EINVAL;
	if (same(type, "i") && number <= INT32_MAX)
		return sd_bus_message_append(call, "i", (int32_t)number);
	return same(type, "t") ? sd_bus_message_append(call, "t", number) : -EINVAL;
}

/* An older one refuses the property on a scope. */
static bool has_oom_policy(sd_bus *bus)
{
	scoped_mem char *version = NULL;

	return sd_bus_get_property_string(bus, MANAGER, "Version", NULL, &version) >= 0 &&
	       strverscmp(version + (version[0] == 'v'), "253") >= 0;
}

/* `words` are NAME TYPE VALUE for each. This ends the array that they go in. */
static int add_properties(sd_bus *bus, sd_bus_message *call, char **words, struct error *err)
{
	for (; words[0] && words[1] && words[2]; words += 3) {
		if (same(words[0], "OOMPolicy") && !has_oom_policy(bus))
			continue;
		if (sd_bus_message_open_container(call, 'r', "sv") < 0 ||
		    sd_bus_message_append(call, "s", words[0]) < 0 ||
		    sd_bus_message_open_container(call, 'v', words[1]) < 0 ||
		    add_value(call, words[1], words[2]) < 0 || sd_bus_message_close_container(call) < 0 ||
		    sd_bus_message_close_container(call) < 0)
			return fail(err, "\"%s\" is not a value for %s", words[2], words[0]);
	}
	int result = sd_bus_message_close_container(call);

	return result < 0 ? blame(result, NULL, err) : 0;
}

static int make_start_call(sd_bus *bus, const char *unit, char **args, sd_bus_message **call,
			   struct error *err)
{
	uint32_t pid;
	int result;

	if (parse_pid(args[1], &pid, err) < 0)
		return -1;
	/* With this CollectMode the scope goes by itself once it is empty, so a crash of ours leaves none. */
	// clang-format off
	if ((result = sd_bus_message_new_method_call(bus, call, MANAGER, "StartTransientUnit")) < 0 ||
	    (result = sd_bus_message_append(*call, "ss", unit, "replace")) < 0 ||
	    (result = sd_bus_message_open_container(*call, 'a', "(sv)")) < 0 ||
	    (result = sd_bus_message_append(*call, "(sv)(sv)(sv)(sv)(sv)(sv)(sv)",
					    "Description", "s", "maisbx container",
					    "Slice", "s", args[0],
					    "PIDs", "au", 1, pid,
					    "Delegate", "b", true,
					    "DefaultDependencies", "b", false,
					    "IOAccounting", "b", true,
					    "CollectMode", "s", "inactive-or-failed")) < 0)
		return blame(result, NULL, err);
	// clang-format on
	if (add_properties(bus, *call, args + 2, err) < 0)
		return -1;
	result = sd_bus_message_append(*call, "a(sa(sv))", 0);
	return result < 0 ? blame(result, NULL, err) : 0;
}

static int start(sd_bus *bus, const char *unit, char **args, struct error *err)
{
	scoped_bus_error sd_bus_error cause = SD_BUS_ERROR_NULL;
	scoped_message sd_bus_message *reply = NULL;
	uint64_t deadline = now_ms() + REUSE_TIMEOUT_MS;
	struct job job = { 0 };
	int result;

	if ((result = sd_bus_match_signal(bus, NULL, MANAGER, "JobRemoved", on_job_removed, &job)) < 0)
		return blame(result, NULL, err);
	do {
		scoped_message sd_bus_message *call = NULL;

		if (make_start_call(bus, unit, args, &call, err) < 0)
			return -1;
		sd_bus_error_free(&cause);
		result = sd_bus_call(bus, call, 0, &cause, &reply);
	} while (sd_bus_error_has_name(&cause, "org.freedesktop.systemd1.UnitExists") &&
		 pause_before_retry(deadline));
	if (result < 0 || (result = sd_bus_message_read(reply, "o", &job.path)) < 0)
		return blame(result, &cause, err);
	return await_job(bus, &job, err);
}

static int attach(sd_bus *bus, const char *unit, char **args, struct error *err)
{
	scoped_bus_error sd_bus_error cause = SD_BUS_ERROR_NULL;
	uint32_t pid;

	if (parse_pid(args[1], &pid, err) < 0)
		return -1;
	int result = sd_bus_call_method(bus, MANAGER, "AttachProcessesToUnit", &cause, NULL, "ssau", unit,
					args[0], 1, pid);

	return result < 0 ? blame(result, &cause, err) : 0;
}

static int set(sd_bus *bus, const char *unit, char **args, struct error *err)
{
	scoped_bus_error sd_bus_error cause = SD_BUS_ERROR_NULL;
	scoped_message sd_bus_message *call = NULL;
	int result;

	if ((result = sd_bus_message_new_method_call(bus, &call, MANAGER, "SetUnitProperties")) < 0 ||
	    (result = sd_bus_message_append(call, "sb", unit, true)) < 0 ||
	    (result = sd_bus_message_open_container(call, 'a', "(sv)")) < 0)
		return blame(result, NULL, err);
	if (add_properties(bus, call, args, err) < 0)
		return -1;
	result = sd_bus_call(bus, call, 0, &cause, NULL);
	return result < 0 ? blame(result, &cause, err) : 0;
}

static const struct {
	const char *name;
	int (*run)(sd_bus *bus, const char *unit, char **args, struct error *err);
} verbs[] = { { "start", start }, { "attach", attach }, { "set", set } };

static int run(int argc, char **argv, struct error *err)
{
	scoped_bus sd_bus *bus = NULL;

	for_each_row(verb, verbs) {
		if (argc < 6 || !same(verb->name, argv[2]))
			continue;
		errno = -(same(argv[1], "user") ? sd_bus_open_user(&bus) : sd_bus_open_system(&bus));
		return errno > 0 ? fail_errno(err, "connect to the %s bus", argv[1])
				 : verb->run(bus, argv[3], argv + 4, err);
	}
	return fail(
		err,
		"usage: maisbx-systemd system|user start UNIT SLICE PID [NAME TYPE VALUE]... | attach UNIT SUBGROUP PID | set UNIT [NAME TYPE VALUE]...");
}

int main(int argc, char **argv)
{
	struct error err;

	if (run(argc, argv, &err) == 0)
		return 0;
	tell_user("%s", err.text);
	return 1;
}
