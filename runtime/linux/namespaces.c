#include "linux/namespaces.h"

#include <inttypes.h>
#include <linux/magic.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>

#include "base/file.h"
#include "base/syscalls.h"
#include "linux/network.h"
#include "linux/procfs.h"

static const struct word own_namespace_paths[] = {
	{ "/proc/self/ns/cgroup", CLONE_NEWCGROUP },
	{ "/proc/self/ns/ipc", CLONE_NEWIPC },
	{ "/proc/self/ns/mnt", CLONE_NEWNS },
	{ "/proc/self/ns/net", CLONE_NEWNET },
	{ "/proc/self/ns/pid", CLONE_NEWPID },
	{ "/proc/self/ns/time", CLONE_NEWTIME },
	{ "/proc/self/ns/user", CLONE_NEWUSER },
	{ "/proc/self/ns/uts", CLONE_NEWUTS },
	{ 0 },
};

static int open_path(struct arena *arena, const struct namespace_spec *wanted, struct namespaces *namespaces,
		     struct error *err)
{
	const char *name = word_name(namespace_words, wanted->type);
	scoped_fd int own_fd = open(word_name(own_namespace_paths, wanted->type), O_RDONLY | O_CLOEXEC);
	scoped_fd int fd = open(wanted->path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

	if (fd < 0)
		return fail_errno(err, "linux.namespaces: open the %s namespace %s", name, wanted->path);
	if (!is_on_filesystem(fd, NSFS_MAGIC) || ioctl(fd, NS_GET_NSTYPE) != (int)wanted->type)
		return fail(err, "linux.namespaces: %s is not a %s namespace", wanted->path, name);
	if (own_fd < 0)
		return fail_errno(err, "open our own %s namespace", name);
	if (!same_file(fd, own_fd)) {
		namespaces->joined |= wanted->type;
		*list_add(arena, &namespaces->paths) =
			(struct joined_namespace){ wanted->type, take_fd(&fd) };
	}
	return 0;
}

int namespaces_open(struct arena *arena, const struct spec *spec, struct namespaces *namespaces,
		    struct error *err)
{
	for_each(wanted, spec->os.namespaces) {
		if (is_empty(wanted->path))
			namespaces->created |= wanted->type;
		else if (open_path(arena, wanted, namespaces, err) < 0)
			return -1;
	}

	uint32_t own = namespaces->created | namespaces->joined;

	for_each(sysctl, spec->os.sysctls)
		if (!(own & sysctl_namespace(sysctl_path(arena, sysctl->key))))
			return fail(err, "linux.sysctl[\"%s\"]: would change the host's namespace",
				    sysctl->key);
	if (!(own & CLONE_NEWUTS) && (!is_empty(spec->hostname) || !is_empty(spec->domainname)))
		return fail(err, "hostname: would change the host's namespace");
	if (!(own & CLONE_NEWNET) && spec->os.net_devices.count > 0)
		return fail(err, "linux.netDevices: needs a network namespace other than the host's");
	/* Even if only for the set-up: in the host's, pivot_root would move the host. */
	if (!(own & CLONE_NEWNS))
		namespaces->created |= CLONE_NEWNS;
	return 0;
}

static const struct word slow_namespaces[] = {
	{ "/proc/thread-self/ns/ipc", CLONE_NEWIPC },
	{ "/proc/thread-self/ns/net", CLONE_NEWNET },
	{ 0 },
};

/* Only this thread moves into them, and it then ends. */
static void *make_ahead(void *context)
{
	struct namespaces *namespaces = context;
	struct error ignored;

	for_each(path, namespaces->paths) {
		if (!(namespaces->created & path->type) || namespaces_create(path->type, &ignored) < 0)
			continue;
		path->fd = open(word_name(slow_namespaces, path->type), O_RDONLY | O_CLOEXEC);
		namespaces->made_ahead |= path->fd >= 0 ? path->type : 0;
	}
	return NULL;
}

void namespaces_make_ahead(struct arena *arena, struct namespaces *namespaces)
{
	/* They would belong to our user namespace, and not to the container's. */
	if (((namespaces->created | namespaces->joined) & CLONE_NEWUSER) ||
	    !(namespaces->created & CLONE_NEWNET))
		return;
	for (const struct word *slow = slow_namespaces; slow->name; slow++)
		if (namespaces->created & slow->value)
			*list_add(arena, &namespaces->paths) =
				(struct joined_namespace){ (uint32_t)slow->value, -1 };
	meanwhile_start(&namespaces->maker, make_ahead, namespaces);
}

void namespaces_await(struct namespaces *namespaces)
{
	meanwhile_await(&namespaces->maker);
}

void namespaces_close(struct namespaces *namespaces)
{
	namespaces_await(namespaces);
	for_each(path, namespaces->paths)
		release_fd(&path->fd);
}

int namespaces_join(struct namespaces *namespaces, struct error *err)
{
	/* Root loses its rights over outer namespaces in a user namespace. A rootless caller has none before
	 * it. */
	enum {
		BEFORE_USER,
		USER,
		AFTER_USER
	};

	for (int pass = BEFORE_USER; pass <= AFTER_USER; pass++) {
		for_each(path, namespaces->paths) {
			if (path->fd < 0 || (path->type == CLONE_NEWUSER) != (pass == USER))
				continue;
			if (setns(path->fd, (int)path->type) == 0)
				release_fd(&path->fd);
			else if (pass != BEFORE_USER || errno != EPERM)
				return fail_errno(err, "join the %s namespace",
						  word_name(namespace_words, path->type));
		}
	}
	return 0;
}

int namespaces_create(uint32_t types, struct error *err)
{
	for (const struct word *type = namespace_words; type->name; type++)
		if ((types & type->value) && unshare((int)type->value) < 0)
			return fail_errno(err, "create the %s namespace", type->name);
	return types & CLONE_NEWNET ? network_raise_loopback(err) : 0;
}

static int write_offset(int proc_fd, const char *clock, const struct time_offset *offset, struct error *err)
{
	if (!offset)
		return 0;
	scoped_mem char *text = xformat("%s %" PRId64 " %u\n", clock, offset->seconds, offset->nanoseconds);

	/* While we are not dumpable, the file belongs to the host's root. No container can see us yet. */
	prctl(PR_SET_DUMPABLE, 1);
	int result = procfs_write(proc_fd, "self/timens_offsets", text);

	if (result < 0)
		fail_errno(err, "linux.timeOffsets.%s", clock);
	prctl(PR_SET_DUMPABLE, 0);
	return result;
}

int namespaces_enter_time(int proc_fd, const struct time_offsets *offsets, struct error *err)
{
	if (write_offset(proc_fd, "monotonic", offsets->monotonic, err) < 0 ||
	    write_offset(proc_fd, "boottime", offsets->boottime, err) < 0)
		return -1;

	scoped_fd int fd = openat(proc_fd, "self/ns/time_for_children", O_RDONLY | O_CLOEXEC);

	if (fd < 0 || setns(fd, CLONE_NEWTIME) < 0)
		return fail_errno(err, "enter the time namespace");
	return 0;
}
