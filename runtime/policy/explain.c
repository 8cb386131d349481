#include "policy/explain.h"

#include <inttypes.h>
#include <linux/capability.h>
#include <linux/mount.h>
#include <linux/sched.h>
#include <sys/resource.h>

#include "base/path.h"
#include "base/set.h"
#include "policy/binds.h"

/* Each of these is a known way to the host. */
#define ESCAPING_CAPABILITIES \
	(CAPABILITY(CAP_SYS_ADMIN) | CAPABILITY(CAP_SYS_MODULE) | CAPABILITY(CAP_SYS_RAWIO) | \
	 CAPABILITY(CAP_SYS_PTRACE) | CAPABILITY(CAP_DAC_READ_SEARCH) | CAPABILITY(CAP_SYS_BOOT) | \
	 CAPABILITY(CAP_BPF) | CAPABILITY(CAP_NET_ADMIN))

struct report {
	struct arena *arena;
	const struct subject *subject;
	const struct spec *spec;
	struct json *root, *warnings, *can, *cannot;
};

#define say(list, ...) json_add_string(list, NULL, arena_format((list)->arena, __VA_ARGS__))

static void explain_user(const struct report *r)
{
	const struct process *process = r->spec->process;
	bool is_mapped = r->subject->own_namespaces & CLONE_NEWUSER;
	struct json *user = json_add(r->root, "user", JSON_OBJECT);

	json_add_unsigned(user, "uid", process->user.uid);
	json_add_unsigned(user, "gid", process->user.gid);
	json_add_bool(user, "user_namespace", is_mapped);
	say(r->can, "act as uid %u%s", process->user.uid,
	    is_mapped ? " of its own user namespace" : " of the host");
	if (process->user.uid == 0 && !is_mapped)
		say(r->warnings, "it is the host's root, and owns root's files in every mount");
	json_add_bool(r->root, "no_new_privileges", process->no_new_privileges);
	if (process->no_new_privileges)
		say(r->cannot, "gain privileges through a setuid program");
	else
		say(r->can, "gain privileges through a setuid program");
}

static void explain_capabilities(const struct report *r)
{
	const struct process *process = r->spec->process;
	/* The most that it can come to have. */
	uint64_t set =
		process->capabilities ? process->capabilities->bounding | process->capabilities->ambient : 0;
	struct strings names = { 0 };

	for (const struct word *capability = capability_words; capability->name; capability++) {
		if (set & CAPABILITY(capability->value))
			*list_add(r->arena, &names) = capability->name;
		if (set & CAPABILITY(capability->value) & ESCAPING_CAPABILITIES)
			say(r->warnings, "it can have %s", capability->name);
	}
	json_add_strings(r->root, "capabilities", names.items);
	if (set)
		say(r->can, "have the capabilities %s", join(r->arena, names, ", "));
	else
		say(r->cannot, "have any capability");
}

static void explain_kernel(const struct report *r)
{
	bool is_filtered = r->spec->extra_seccomp || r->spec->os.seccomp;
	struct json *shared = json_add(r->root, "host_namespaces", JSON_ARRAY),
		    *devices = json_add(r->root, "devices", JSON_ARRAY);

	json_add_bool(r->root, "seccomp", is_filtered);
	if (is_filtered)
		say(r->cannot, "make the system calls that %s denies",
		    r->spec->extra_seccomp ? "the strict seccomp profile" : "its seccomp profile");
	else
		say(r->warnings, "no seccomp filter stands between it and the kernel");
	for (const struct word *type = namespace_words; type->name; type++) {
		if (r->subject->own_namespaces & type->value)
			continue;
		json_add_string(shared, NULL, type->name);
		if (type->value & (CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWNET | CLONE_NEWNS))
			say(r->warnings, "it shares the host's %s namespace", type->name);
	}
	say(r->subject->own_namespaces & CLONE_NEWPID ? r->cannot : r->can, "see the host's processes");
	for_each(device, r->spec->os.devices) {
		json_add_string(devices, NULL, device->path);
		say(r->warnings, "it has the device %s", device->path);
	}
}

static bool is_within_any(const char *path, const struct set *tops)
{
	scoped_mem char *above = xformat("%s", path);

	for (char *end = strchr(above, '\0'); end; end = memrchr(above, '/', (size_t)(end - above))) {
		*end = '\0';
		if (set_has(tops, above))
			return true;
	}
	return set_has(tops, "/");
}

/* For each mount. As under runc, `rrw` or a later remount undoes `ro`. A sandbox level has taken both out. */
static const bool *find_writable(const struct report *r)
{
	bool *is_writable = arena_alloc(r->arena, r->spec->mounts.count * sizeof(bool));
	scoped_set struct set remounted = { 0 };

	for (size_t index = r->spec->mounts.count; index-- > 0;) {
		const struct mount *mount = &r->spec->mounts.items[index];

		is_writable[index] = !mount_is_read_only(mount) || (mount->tree.clear & MOUNT_ATTR_RDONLY) ||
				     is_within_any(mount->destination, &remounted);
		if ((mount->kind & MOUNT_REMOUNT) && !mount_is_read_only(mount) &&
		    !is_sandbox(r->subject->level))
			set_add(&remounted, mount->destination);
	}
	return is_writable;
}

static void explain_mount(const struct report *r, const struct mount *mount, bool is_writable,
			  struct json *list)
{
	bool is_bind = mount_binds(mount);
	struct json *node = json_add(list, NULL, JSON_OBJECT);

	json_add_string(node, "path", mount->destination);
	json_add_string(node, "host_path", is_bind ? mount->source : NULL);
	json_add_bool(node, "writable", is_writable);
	json_add_known(node, "bytes", mount->size ? (int64_t)mount->size : -1);
	if (is_bind)
		say(r->can, "%s the host's %s, at %s%s", is_writable ? "change" : "read", mount->source,
		    mount->destination,
		    is_writable && path_is_within(mount->destination, "/etc") ? ", if its mode allows" : "");
	else if (is_writable && !same(mount->destination, "/dev") &&
		 !strings_contain(strings_or_none(r->subject->scratch), mount->destination))
		say(r->can, "keep %s of temporary files in %s",
		    mount->size ? format_size(r->arena, mount->size) : "any amount", mount->destination);
	if (is_bind && binds_is_sensitive(r->arena, mount->source))
		say(r->warnings, "it has the host's %s, which can give control of the host", mount->source);
}

static void explain_files(const struct report *r)
{
	json_add_bool(r->root, "read_only_root", r->spec->root.readonly);
	say(r->spec->root.readonly ? r->cannot : r->can, "change its root filesystem");
	struct json *list = json_add(r->root, "mounts", JSON_ARRAY);
	const bool *is_writable = find_writable(r);

	for_each(mount, r->spec->mounts)
		if (mount_binds(mount) || mount_makes(mount, "tmpfs"))
			explain_mount(r, mount, is_writable[mount - r->spec->mounts.items], list);
	if (r->subject->scratch.count > 0)
		say(r->can, "keep %s of temporary files in total, in %s",
		    format_size(r->arena, r->subject->level->limits.file_size),
		    join(r->arena, r->subject->scratch, ", "));
}

static void explain_network(const struct report *r)
{
	const struct subject *s = r->subject;
	struct json *network = json_add(r->root, "network", JSON_OBJECT);
	bool has_gate = s->hosts.count + s->credentials.count > 0;
	const char *mode = has_gate			      ? "allow-list"
			   : s->level->no_network	      ? "none"
			   : s->own_namespaces & CLONE_NEWNET ? "configured"
							      : "host";

	json_add_string(network, "mode", mode);
	json_add_strings(network, "allow", s->hosts.items);
	json_add_strings(network, "credentials", s->credentials.items);
	json_add_string(network, "inbound", word_name(inbound_words, level_inbound(s->level)));
	if (s->level->no_network && s->level->inbound != INBOUND_NONE)
		say(r->can, "answer TCP connections from %s",
		    s->level->inbound == INBOUND_HOST ? "the host" : "any address");
	if (s->hosts.count > 0)
		say(r->can, "reach, and send anything to, %s", join(r->arena, s->hosts, ", "));
	for_each(name, s->credentials)
		say(r->can, "use, but not read, the credential %s", *name);
	if (has_gate || s->level->no_network)
		say(r->cannot, "reach %s", has_gate ? "any other host" : "any network");
	else
		say(r->can, "reach %s",
		    same(mode, "host") ? "all that the host can" : "any network that its engine attaches");
}

static void explain_commands_and_secrets(const struct report *r)
{
	const struct level *level = r->subject->level;
	const struct secrets *secrets = &r->subject->secrets;

	if (level->commands.applies) {
		json_add_strings(r->root, "allow_commands", level->commands.names.items);
		say(r->cannot, "execute a program other than: %s",
		    join(r->arena, level->commands.names, ", "));
	} else {
		json_add(r->root, "allow_commands", JSON_NULL);
	}
	json_add_strings(r->root, "deny_arguments", level->deny_arguments.items);
	for_each(rule, level->deny_arguments)
		say(r->cannot, "be started with a command like `%s`", *rule);
	json_add_strings(r->root, "secret_env", secrets->kept.items);
	json_add_strings(r->root, "dropped_env", secrets->dropped.items);
	if (secrets->kept.count > 0)
		say(r->warnings, "it can read the secrets in %s", join(r->arena, secrets->kept, ", "));
	if (secrets->dropped.count > 0)
		say(r->cannot, "read %s", join(r->arena, secrets->dropped, ", "));
}

static uint64_t if_limited(int64_t limit)
{
	return limit > 0 ? (uint64_t)limit : 0;
}

static struct limits limits_in_force(const struct report *r)
{
	const struct resources *resources = &r->spec->os.resources;
	struct limits limits = r->subject->level->limits;

	limits.memory = if_limited(resources->memory.limit);
	limits.pids = resources->pids.limit ? if_limited(*resources->pids.limit) : 0;
	limits.millicpus = if_limited(resources->cpu.quota) * 1000 /
			   (resources->cpu.period ? resources->cpu.period : DEFAULT_CPU_PERIOD);
	for_each(limit, r->spec->process->rlimits)
		if (limit->resource == RLIMIT_FSIZE)
			limits.file_size = if_limited((int64_t)limit->hard);
	return limits;
}

static void explain_deadlines(const struct report *r, const struct limits *limits)
{
	const struct subject *s = r->subject;
	bool is_session = s->level->has_sessions && s->is_session;
	uint64_t bound = is_session ? limits->lifetime_ms : tighter(limits->timeout_ms, limits->lifetime_ms);
	const char *key = !bound ? NULL : is_session || bound != limits->timeout_ms ? "lifetime" : "timeout";

	json_add_string(r->root, "bounded_by", key);
	json_add_bool(r->root, "sessions", s->level->has_sessions);
	if (!bound)
		say(r->can, "run for ever");
	else if (is_session)
		say(r->cannot, "run for longer than its lifetime of %s, as it is a session",
		    format_duration(r->arena, bound));
	else if (!s->level->has_sessions || same(key, "lifetime"))
		say(r->cannot, "run for longer than its %s of %s, with or without an exec", key,
		    format_duration(r->arena, bound));
	else
		say(r->cannot,
		    "run for longer than %s, or %s as a session, which any exec or health check makes it",
		    format_duration(r->arena, bound),
		    limits->lifetime_ms ? format_duration(r->arena, limits->lifetime_ms) : "for ever");
}

static void explain_limits(const struct report *r)
{
	struct limits limits = limits_in_force(r);

	json_attach(r->root, "limits", schema_encode(r->arena, &limits_schema, &limits));
	if (limits.memory)
		say(r->cannot, "use more than %s of memory", format_size(r->arena, limits.memory));
	else
		say(r->warnings, "nothing limits its memory");
	if (limits.pids)
		say(r->cannot, "have more than %" PRIu64 " processes and threads", limits.pids);
	else
		say(r->warnings, "nothing limits its number of processes");
	if (limits.millicpus)
		say(r->cannot, "use more than %g CPU%s", (double)limits.millicpus / 1000,
		    limits.millicpus == 1000 ? "" : "s");
	else
		say(r->can, "use every CPU");
	if (limits.file_size)
		say(r->cannot, "write a file larger than %s", format_size(r->arena, limits.file_size));
	if (limits.output)
		say(r->cannot, "print more than %s", format_size(r->arena, limits.output));
	explain_deadlines(r, &limits);
}

struct json *explain(struct arena *arena, const struct subject *subject)
{
	struct report r = { arena, subject, subject->spec, json_new(arena, JSON_OBJECT) };

	json_add_string(r.root, "trust", subject->level->name);
	json_add_string(r.root, "refusal", subject->refusal);
	r.warnings = json_add(r.root, "warnings", JSON_ARRAY);
	r.can = json_add(r.root, "can", JSON_ARRAY);
	r.cannot = json_add(r.root, "cannot", JSON_ARRAY);
	if (subject->refusal) {
		say(r.warnings, "it would not start: %s", subject->refusal);
		return r.root;
	}
	if (!is_sandbox(subject->level))
		say(r.warnings, "trust level %s scans nothing and adds no confinement", subject->level->name);
	explain_user(&r);
	explain_capabilities(&r);
	explain_kernel(&r);
	explain_files(&r);
	explain_network(&r);
	explain_commands_and_secrets(&r);
	explain_limits(&r);
	return r.root;
}
