/* The device rules of a container, and their form on cgroup v1. The last rule that matches decides. */
#include <inttypes.h>

#include "cgroup/driver.h"

// clang-format off
#define ALLOW_CHAR(major, minor) { true, DEVICE_CHAR, DEVICE_ALL_ACCESS, major, minor }
// clang-format on

/* null, zero, full, random, urandom, tty, ptmx and the terminals in /dev/pts. */
static const struct device_rule basic_rules[] = {
	ALLOW_CHAR(1, 3), ALLOW_CHAR(1, 5), ALLOW_CHAR(1, 7), ALLOW_CHAR(1, 8),
	ALLOW_CHAR(1, 9), ALLOW_CHAR(5, 0), ALLOW_CHAR(5, 2), ALLOW_CHAR(136, ANY_DEVICE),
};

/* Engines count on these from runc: making any node, though not opening it, and /dev/net/tun. */
static const struct device_rule runc_rules[] = {
	{ true, DEVICE_CHAR, DEVICE_MKNOD, ANY_DEVICE, ANY_DEVICE },
	{ true, DEVICE_BLOCK, DEVICE_MKNOD, ANY_DEVICE, ANY_DEVICE },
	ALLOW_CHAR(10, 200),
};

int cgroup_set_devices(const struct cgroup *cgroup, const struct spec *spec, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct device_rules rules = { 0 };

	if (!spec->basic_devices_only) {
		for_each(rule, spec->os.resources.devices)
			*list_add(&arena, &rules) = *rule;
		for_each_row(rule, runc_rules)
			*list_add(&arena, &rules) = *rule;
	}
	for_each_row(rule, basic_rules)
		*list_add(&arena, &rules) = *rule;
	if (driver_of(cgroup)->set_devices(cgroup, rules, err) < 0)
		return fail_while(err, "apply the device rules");
	return 0;
}

static bool is_catch_all(const struct device_rule *rule)
{
	return rule->type == DEVICE_ANY_TYPE && rule->major == ANY_DEVICE && rule->minor == ANY_DEVICE &&
	       rule->access == DEVICE_ALL_ACCESS;
}

static bool numbers_meet(int64_t a, int64_t b)
{
	return a == b || a == ANY_DEVICE || b == ANY_DEVICE;
}

/* v1 takes an allowance back only by its exact numbers, and silently ignores any other denial. */
static bool defeats(const struct device_rule *allow, const struct device_rule *deny)
{
	return allow->allow && !deny->allow && (allow->access & deny->access) &&
	       (allow->type == deny->type || !allow->type || !deny->type) &&
	       numbers_meet(allow->major, deny->major) && numbers_meet(allow->minor, deny->minor) &&
	       (allow->major != deny->major || allow->minor != deny->minor);
}

static const char *number_text(struct arena *arena, int64_t number)
{
	return number == ANY_DEVICE ? "*" : arena_format(arena, "%" PRId64, number);
}

static int write_rule(int dir_fd, const struct device_rule *rule, char type, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	const char *file = rule->allow ? "devices.allow" : "devices.deny";
	const char *text =
		arena_format(&arena, "%c %s:%s %s%s%s", type, number_text(&arena, rule->major),
			     number_text(&arena, rule->minor), rule->access & DEVICE_READ ? "r" : "",
			     rule->access & DEVICE_WRITE ? "w" : "", rule->access & DEVICE_MKNOD ? "m" : "");

	return write_control(dir_fd, file, text) < 0 ? fail_errno(err, "write \"%s\" to %s", text, file) : 0;
}

int write_device_lists(const struct cgroup *cgroup, struct device_rules rules, struct error *err)
{
	const struct cgroup_dir *dir = cgroup_dir_for(cgroup, "devices");
	scoped_fd int dir_fd = dir ? cgroup_open_dir(dir) : -1;
	struct device_rule base = { false, DEVICE_ANY_TYPE, DEVICE_ALL_ACCESS, ANY_DEVICE, ANY_DEVICE };
	size_t first = 0;

	if (dir_fd < 0)
		return fail(err, "the container has no devices cgroup");
	for (size_t i = 0; i < rules.count; i++) {
		if (is_catch_all(&rules.items[i])) {
			base = rules.items[i];
			first = i + 1;
		}
	}
	if (write_rule(dir_fd, &base, 'a', err) < 0)
		return -1;
	for (size_t i = first; i < rules.count; i++) {
		const struct device_rule *rule = &rules.items[i];

		for (size_t earlier = first; earlier < i && !base.allow && !rule->allow; earlier++)
			if (defeats(&rules.items[earlier], rule))
				return fail(
					err,
					"linux.resources.devices[%zu]: cgroup v1 cannot deny what rule %zu allows by other numbers",
					i, earlier);
		/* To the kernel, type "a" means everything, whatever numbers follow. */
		if ((rule->type != DEVICE_BLOCK && write_rule(dir_fd, rule, 'c', err) < 0) ||
		    (rule->type != DEVICE_CHAR && write_rule(dir_fd, rule, 'b', err) < 0))
			return -1;
	}
	return 0;
}
