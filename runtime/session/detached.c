#include "session/detached.h"

#include <signal.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/syscalls.h"

#define LOG_PREFIX "task-"
#define FOLLOW_INTERVAL_MS 50
#define KILL_TIMEOUT_MS (30 * SECOND_MS)

int detached_create(struct session *s, const char *task, struct error *err)
{
	struct container *c = &s->container;
	const char *name = arena_format(c->arena, LOG_PREFIX "%s", task);
	scoped_buffer struct buffer header = { 0 };
	struct process_id self;

	/* With the lock, so that `close` leaves no file behind. */
	if (process_identify(getpid(), &self, err) < 0 || container_lock(c, err) < 0)
		return -1;
	schema_print(&process_id_schema, &self, &header);
	int fd = replace_file(c->dir_fd, name, "new-task", 0600, header.data, header.length) < 0
			 ? -1
			 : openat(c->dir_fd, name, O_WRONLY | O_APPEND | O_CLOEXEC);

	if (fd < 0)
		fail_errno(err, "create the command's log");
	container_unlock(c);
	return fd;
}

void detached_forget(const struct session *s, const char *task)
{
	unlinkat(s->container.dir_fd, arena_format(s->container.arena, LOG_PREFIX "%s", task), 0);
}

struct strings detached_list(const struct session *s)
{
	struct strings names = { 0 }, tasks = { 0 };

	list_directory(s->container.arena, s->container.dir_fd, DT_REG, &names);
	for_each(name, names)
		if (after_prefix(*name, LOG_PREFIX))
			*list_add(s->container.arena, &tasks) = after_prefix(*name, LOG_PREFIX);
	return tasks;
}

/* NULL if there is no whole line yet. */
static struct json *read_event(struct detached *d)
{
	scoped_mem char *line = NULL;
	ssize_t length = getline(&line, &(size_t){ 0 }, d->log);
	struct json *event;

	arena_free(&d->line_arena);
	clearerr(d->log);
	if (length > 0 && line[length - 1] != '\n')
		fseek(d->log, -length, SEEK_CUR);
	else if (length > 0 &&
		 json_parse(&d->line_arena, line, (size_t)length, &event, &(struct error){ 0 }) == 0)
		return event;
	return NULL;
}

int detached_open(const struct session *s, const char *task, struct detached *d, struct error *err)
{
	const struct container *c = &s->container;
	struct process_id caller = { 0 };

	if (!strings_contain(strings_or_none(detached_list(s)), task))
		return fail(err, "the session has no detached command \"%s\": see `maisbx session list`",
			    task);
	if (!(d->log = fopen(container_path(c, arena_format(c->arena, LOG_PREFIX "%s", task)), "re")))
		return fail_errno(err, "open the log of %s", task);
	const struct json *header = read_event(d);

	if (!header || schema_decode(&process_id_schema, header, &caller, err) < 0)
		return fail(err, "the log of %s is damaged", task);
	return process_open(caller, &d->caller_fd, err);
}

void detached_close(struct detached *d)
{
	if (d->log)
		fclose(d->log);
	release_fd(&d->caller_fd);
	arena_free(&d->line_arena);
}

struct json *detached_next(struct detached *d, bool follows)
{
	for (;;) {
		/* Asked first, or its last lines could come in between. */
		bool may_grow = follows && process_is_alive(d->caller_fd);
		struct json *event = read_event(d);

		if (event || !may_grow)
			return event;
		wait_readable(d->caller_fd, now_ms() + FOLLOW_INTERVAL_MS);
	}
}

int detached_kill(const struct detached *d, struct error *err)
{
	if (!process_is_alive(d->caller_fd))
		return 0;
	sys_pidfd_send_signal(d->caller_fd, SIGTERM);
	return wait_readable(d->caller_fd, now_ms() + KILL_TIMEOUT_MS)
		       ? 0
		       : fail(err, "the command is still running after SIGKILL");
}
