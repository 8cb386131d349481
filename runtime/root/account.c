#include "root/account.h"

#include <linux/openat2.h>

#include "base/file.h"
#include "base/passwd.h"
#include "root/cover.h"

#define NAME "sandbox"
#define MAX_FILE_BYTES (4 * MIB)

static bool is_home(const char *path)
{
	return path && path[0] == '/' && path[1];
}

void account_plan(struct container *c)
{
	scoped_fd int root_fd = open_directory(AT_FDCWD, c->state.rootfs);
	const struct process *process = c->spec->process;
	scoped_buffer struct buffer file = { 0 };
	const char *text =
		read_regular_file_in_root(root_fd, "/etc/passwd", MAX_FILE_BYTES, &file) < 0 ? "" : file.data;
	/* An image that was made for root keeps its tools and settings in root's home. */
	const char *choices[] = {
		env_find(process->env, "HOME"),
		passwd_find(c->arena, text, process->user.uid).home,
		process->user.stands_for_root ? passwd_find(c->arena, text, 0).home : NULL,
		"/home/" NAME,
	};

	for_each_row(choice, choices)
		if (!c->state.home && is_home(*choice))
			c->state.home = *choice;
}

/* We are privileged, so a link of the image's must not lead us into a volume or /proc. */
static bool is_safe_to_follow(int root_fd, const char *path)
{
	scoped_fd int plain_fd = open_resolved(root_fd, path, O_PATH, RESOLVE_IN_ROOT | RESOLVE_NO_SYMLINKS);

	if (plain_fd >= 0 || errno != ELOOP)
		return true;
	scoped_fd int fd = open_resolved(root_fd, path, O_PATH, RESOLVE_IN_ROOT | RESOLVE_NO_XDEV);

	return fd >= 0;
}

/* In both files a line has the name first and the id third. `rest` is what follows the id. */
static int add_line(const struct container *c, int root_fd, const char *path, uint32_t id, const char *rest,
		    struct error *err)
{
	scoped_buffer struct buffer file = { 0 };
	const char *name = NAME, *number = arena_format(c->arena, "%u", id);

	if (!is_safe_to_follow(root_fd, path) ||
	    (read_regular_file_in_root(root_fd, path, MAX_FILE_BYTES, &file) < 0 && errno != ENOENT))
		return 0;
	buffer_add_text(&file, file.length > 0 && file.data[file.length - 1] != '\n' ? "\n" : "");
	struct strings lines = split(c->arena, file.data, "\n");

	for_each(line, lines) {
		const char *password = strchr(*line, ':'),
			   *line_id = password ? strchr(password + 1, ':') : NULL;

		if (line_id && same(text_before(c->arena, line_id + 1, ":"), number))
			return 0;
		if (after_prefix(*line, NAME ":"))
			name = arena_format(c->arena, NAME "%u", id);
	}
	buffer_add_text(&file, arena_format(c->arena, "%s:x:%u:%s\n", name, id, rest));
	return cover_file(root_fd, path, file.data, c->spec->os.mount_label, err);
}

int account_add_names(const struct container *c, int root_fd, struct error *err)
{
	const struct user *user = &c->spec->process->user;

	if (!c->state.home)
		return 0;
	const char *home = strpbrk(c->state.home, ":\n") ? "/" : c->state.home;

	if (add_line(c, root_fd, "/etc/passwd", user->uid,
		     arena_format(c->arena, "%u::%s:/bin/sh", user->gid, home), err) < 0 ||
	    add_line(c, root_fd, "/etc/group", user->gid, "", err) < 0)
		return fail_while(err, "name the container's user");
	return 0;
}

void account_set_home(const struct container *c, struct process *process)
{
	if (c->state.home && process->user.uid == c->spec->process->user.uid &&
	    !is_home(env_find(process->env, "HOME")))
		*list_add(c->arena, &process->env) = arena_format(c->arena, "HOME=%s", c->state.home);
}
