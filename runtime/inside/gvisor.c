#include "inside/gvisor.h"

#include <linux/capability.h>
#include <linux/mount.h>
#include <sys/resource.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/path.h"
#include "linux/executable.h"
#include "root/host_root.h"

static void add_rlimit(struct json *list, struct rlimit_spec limit)
{
	struct json *node = json_add(list, NULL, JSON_OBJECT);

	json_add_string(node, "type", word_name(rlimit_words, limit.resource));
	json_add_unsigned(node, "soft", limit.soft);
	json_add_unsigned(node, "hard", limit.hard);
}

static void add_process(struct json *config, const struct process *process, uint64_t pids)
{
	struct json *node = json_add(config, "process", JSON_OBJECT),
		    *user = json_add(node, "user", JSON_OBJECT),
		    *rlimits = json_add(node, "rlimits", JSON_ARRAY);

	json_add_strings(node, "args", process->args.items);
	json_add_strings(node, "env", process->env.items);
	json_add_string(node, "cwd", process->cwd);
	json_add_bool(node, "noNewPrivileges", true);
	json_add(node, "capabilities", JSON_OBJECT);
	json_add_unsigned(user, "uid", process->user.uid);
	json_add_unsigned(user, "gid", process->user.gid);
	for_each(limit, process->rlimits)
		add_rlimit(rlimits, *limit);
	add_rlimit(rlimits, (struct rlimit_spec){ RLIMIT_NPROC, pids, pids });
}

/* Each keeps the flags and the size that it has here. gVisor brings its own /proc and /dev. */
static void add_mounts(struct json *config, const struct container *c)
{
	struct json *list = json_add(config, "mounts", JSON_ARRAY);

	for_each(mount, c->spec->mounts) {
		const char *path = mount->destination;

		if (path_is_within(path, "/.gvisor") || same(path, "/dev") ||
		    !(mount_binds(mount) || mount_makes(mount, "tmpfs")))
			continue;
		struct json *node = json_add(list, NULL, JSON_OBJECT);
		const struct overlay *overlay = overlay_of(c->host_root->overlays, mount);
		bool is_read_only = overlay ? overlay->upper == UPPER_NONE : mount_is_read_only(mount);

		json_add_string(node, "type", "bind");
		json_add_string(node, "source", path);
		json_add_string(node, "destination", path);
		json_add_strings(node, "options",
				 (const char *[]){ "rbind", is_read_only ? "ro" : "rw", NULL });
	}
}

static int add_seccomp(struct json *os, const struct level *level, struct error *err)
{
	const char *text = embedded_file(level->strict_seccomp ? "seccomp-profiles/strict.json"
							       : "seccomp-profiles/default.json");
	struct json *profile;

	if (json_parse(os->arena, text, strlen(text), &profile, err) < 0)
		return -1;
	/* runsc answers every denied call with EPERM, and threads need clone3 to work or be ENOSYS. */
	struct json *rules = json_new(os->arena, JSON_ARRAY), *clone3 = json_add(rules, NULL, JSON_OBJECT);

	json_add_strings(clone3, "names", (const char *[]){ "clone3", NULL });
	json_add_string(clone3, "action", "SCMP_ACT_ALLOW");
	json_for_each(rule, json_get(profile, "syscalls"))
		if (same(json_get_string(rule, "action"), "SCMP_ACT_ALLOW"))
			json_attach(rules, NULL, arena_copy(os->arena, rule, sizeof(*rule)));
	json_remove(profile, "syscalls");
	json_attach(profile, "syscalls", rules);
	json_attach(os, "seccomp", profile);
	return 0;
}

static int write_bundle(const struct container *c, struct error *err)
{
	struct json *config = json_new(c->arena, JSON_OBJECT), *root = json_add(config, "root", JSON_OBJECT),
		    *os = json_add(config, "linux", JSON_OBJECT);
	scoped_buffer struct buffer text = { 0 };

	json_add_string(config, "ociVersion", OCI_VERSION_MIN);
	json_add_string(config, "hostname", c->spec->hostname);
	json_add_string(root, "path", "/");
	json_add_bool(root, "readonly", true);
	add_process(config, c->spec->process, c->level.limits.pids);
	add_mounts(config, c);
	if (add_seccomp(os, &c->level, err) < 0)
		return -1;
	json_print(config, JSON_ONE_LINE, &text);
	if (create_file(AT_FDCWD, GVISOR_DIRECTORY "/config.json", 0600, text.data, text.length) < 0)
		return fail_errno(err, "write the bundle for runsc");
	return 0;
}

/* runsc mounts a /proc of its own, which the kernel allows only where none of ours is covered. */
static struct strings outside_proc(struct arena *arena, struct strings paths)
{
	struct strings rest = { 0 };

	for_each(path, paths)
		if (!path_is_within(*path, "/proc"))
			*list_add(arena, &rest) = *path;
	return rest;
}

int gvisor_take_over(struct launch *l, struct error *err)
{
	struct container *c = l->container;
	struct process *process = c->spec->process;
	const char *program;

	if (c->state.isolation != ISOLATION_GVISOR)
		return 0;
	if (c->level.commands.applies)
		return fail(err, "the command allow-list needs Landlock, which gVisor does not have");
	if (executable_find(c->arena, process, &program, err) < 0 || write_bundle(c, err) < 0)
		return -1;
	/* Our own network namespace has only loopback, where the gate listens. */
	const char *args[] = { GVISOR_PROGRAM,
			       "--root=" GVISOR_DIRECTORY,
			       "--ignore-cgroups",
			       "--oci-seccomp",
			       c->egress ? "--network=host" : "--network=none",
			       "run",
			       "--bundle=" GVISOR_DIRECTORY,
			       "sandbox",
			       NULL };
	const uint64_t all = (UINT64_C(1) << (CAP_AUDIT_READ + 1)) - 1;

	/* It is root of the sandbox's user namespace, and confines itself before it starts the code. */
	*process = (struct process){
		.args = strings_from(c->arena, args),
		.cwd = "/",
		.no_new_privileges = true,
		.capabilities = arena_value(c->arena, struct capabilities, .bounding = all),
	};
	process->capabilities->effective = process->capabilities->permitted = all;
	l->filters.count = 0;
	c->spec->os.masked_paths = outside_proc(c->arena, c->spec->os.masked_paths);
	c->spec->os.readonly_paths = outside_proc(c->arena, c->spec->os.readonly_paths);
	return 0;
}
