#include <inttypes.h>

#include "base/file.h"
#include "base/log.h"
#include "cli/command.h"
#include "container/control.h"
#include "container/events.h"
#include "spec/checks.h"

struct values {
	const char *file, *obsolete;
	struct json *flags; /* the other flags, as the object that the file would hold */
};

/* The option's detail is the field's path, such as "cpu.quota". */
static void put_field(const struct option_value *value, enum json_kind kind, const char *text)
{
	struct json **flags = value->slot, *section;
	struct strings path = split(value->arena, value->option->detail, ".");

	if (!*flags)
		*flags = json_new(value->arena, JSON_OBJECT);
	if (!(section = json_get(*flags, path.items[0])))
		section = json_add(*flags, path.items[0], JSON_OBJECT);
	json_remove(section, path.items[1]);
	json_add_string(section, path.items[1], text);
	section->last->kind = kind;
}

static int put_text(const struct option_value *value, struct error *err)
{
	put_field(value, JSON_STRING, value->text);
	return 0;
}

static int put_number(const struct option_value *value, struct error *err)
{
	if (!parse_signed(value->text, &(int64_t){ 0 }))
		return fail(err, "give a whole number");
	put_field(value, JSON_NUMBER, value->text);
	return 0;
}

static int put_size(const struct option_value *value, struct error *err)
{
	uint64_t bytes;

	if (same(value->text, "-1"))
		return put_number(value, err);
	if (!parse_size(value->text, &bytes))
		return fail(err, "give a size such as 512m, or -1 for no limit");
	put_field(value, JSON_NUMBER, arena_format(value->arena, "%" PRIu64, bytes));
	return 0;
}

static int refuse_intel_rdt(const struct option_value *value, struct error *err)
{
	return fail(err, "linux.intelRdt " UNSUPPORTED);
}

// clang-format off
#define SETS(flag, placeholder, setter, path) \
	{ flag, NULL, placeholder, setter, offsetof(struct values, flags), "set " path, path }
static const struct option options[] = {
	{ "resources", "r", "FILE", set_text, offsetof(struct values, file), "a linux.resources object; - for stdin" },
	SETS("memory", "SIZE", put_size, "memory.limit"),
	SETS("memory-swap", "SIZE", put_size, "memory.swap"),
	SETS("memory-reservation", "SIZE", put_size, "memory.reservation"),
	SETS("cpu-period", "US", put_number, "cpu.period"),
	SETS("cpu-quota", "US", put_number, "cpu.quota"),
	SETS("cpu-burst", "US", put_number, "cpu.burst"),
	SETS("cpu-share", "N", put_number, "cpu.shares"),
	SETS("cpu-idle", "0|1", put_number, "cpu.idle"),
	SETS("cpu-rt-period", "US", put_number, "cpu.realtimePeriod"),
	SETS("cpu-rt-runtime", "US", put_number, "cpu.realtimeRuntime"),
	SETS("cpuset-cpus", "LIST", put_text, "cpu.cpus"),
	SETS("cpuset-mems", "LIST", put_text, "cpu.mems"),
	SETS("pids-limit", "N", put_number, "pids.limit"),
	SETS("blkio-weight", "N", put_number, "blockIO.weight"),
	{ "kernel-memory", NULL, "SIZE", set_text, offsetof(struct values, obsolete), "obsolete: it counts towards --memory" },
	{ "kernel-memory-tcp", NULL, "SIZE", set_text, offsetof(struct values, obsolete), "obsolete too" },
	{ "l3-cache-schema", NULL, "SCHEMA", refuse_intel_rdt, 0, "for Intel RDT, which is not supported" },
	{ "mem-bw-schema", NULL, "SCHEMA", refuse_intel_rdt, 0, "for Intel RDT too" },
	{ 0 },
};
// clang-format on

static int update(const struct invocation *call, struct error *err)
{
	const struct values *values = call->values;
	scoped_container struct container c = container_new(call->arena, &call->settings);
	struct json *object = values->flags;
	struct resources resources = { 0 };

	if (values->obsolete)
		log_warning(KERNEL_MEMORY_WARNING);
	if (values->file && values->flags)
		return fail(err, "give either --resources or flags for single limits");
	if (values->file && json_parse_file(call->arena, AT_FDCWD, values->file, NULL, &object, err) < 0)
		return -1;
	if (object && schema_decode(&resources_schema, object, &resources, err) < 0)
		return fail_while(err, "resources");
	if (container_open(&c, id_operand(call), err) < 0 || container_update(&c, &resources, err) < 0)
		return -1;
	record_update(&c, object);
	return 0;
}

const struct command update_command = {
	.name = "update",
	TAKES_ID,
	.summary = "Change a container's limits",
	WITH_OPTIONS(options, struct values),
	.run = update,
};
