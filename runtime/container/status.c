#include "container/status.h"

#include <sys/file.h>

#include "base/file.h"

const struct word status_words[] = {
	{ "creating", STATUS_CREATING }, { "created", STATUS_CREATED }, { "running", STATUS_RUNNING },
	{ "paused", STATUS_PAUSED },	 { "stopped", STATUS_STOPPED }, { 0 },
};

int container_open_start_fifo(const struct container *c)
{
	return openat(c->dir_fd, START_FIFO, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
}

static bool is_locked_by_another(const struct container *c)
{
	scoped_fd int fd = open_directory(c->dir_fd, ".");

	return !c->locked && flock(fd, LOCK_SH | LOCK_NB) < 0;
}

enum status container_status(const struct container *c)
{
	if (c->state.init.pid == 0 && is_locked_by_another(c))
		return STATUS_CREATING;
	if (!process_is_alive(c->pidfd))
		return STATUS_STOPPED;
	if (cgroup_is_frozen(&c->state.cgroup))
		return STATUS_PAUSED;

	/* A FIFO opens for writing only while it has a reader, so this cannot go stale as a marker could. */
	scoped_fd int fd = container_open_start_fifo(c);

	return fd >= 0 ? STATUS_CREATED : STATUS_RUNNING;
}

struct json *container_describe(const struct container *c, enum status status, pid_t pid)
{
	struct json *node = json_new(c->arena, JSON_OBJECT);

	json_add_string(node, "ociVersion", OCI_VERSION);
	json_add_string(node, "id", c->state.id);
	json_add_unsigned(node, "pid", status == STATUS_STOPPED ? 0 : (uint64_t)pid);
	json_add_string(node, "status", word_name(status_words, status));
	json_add_string(node, "bundle", c->state.bundle);
	if (c->spec && c->spec->annotations.count > 0) {
		struct json *annotations = json_add(node, "annotations", JSON_OBJECT);

		for_each(annotation, c->spec->annotations)
			json_add_string(annotations, annotation->key,
					annotation->value ? annotation->value : "");
	}
	return node;
}
