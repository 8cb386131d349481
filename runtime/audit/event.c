#include "audit/event.h"

#include "audit/record.h"
#include "base/file.h"
#include "base/text.h"

struct caller {
	bool is_known;
	pid_t pid;
	char name[64]; /* empty if it could not be read */
};

/* Asked once, so that a process that we leave behind names our caller and not whoever adopts it. */
static const struct caller *find_caller(struct arena *arena)
{
	static struct caller caller;
	scoped_buffer struct buffer name = { 0 };

	if (caller.is_known)
		return &caller;
	caller = (struct caller){ .is_known = true, .pid = getppid() };
	if (read_file(AT_FDCWD, arena_format(arena, "/proc/%d/comm", caller.pid), sizeof(caller.name) - 1,
		      &name) == 0)
		memcpy(caller.name, name.data, strcspn(name.data, "\n"));
	return &caller;
}

struct json *event_new(struct arena *arena, const char *event, const char *container, struct json *details)
{
	const struct caller *caller = find_caller(arena);
	struct json *body = json_new(arena, JSON_OBJECT);

	json_add_string(body, "event", event);
	json_add_string(body, "container", container);
	take_members(body, details);

	struct json *node = json_add(body, "caller", JSON_OBJECT);

	json_add_unsigned(node, "uid", getuid());
	json_add_unsigned(node, "gid", getgid());
	json_add_unsigned(node, "pid", (uint64_t)caller->pid);
	json_add_string(node, "name", is_empty(caller->name) ? NULL : caller->name);
	return body;
}
