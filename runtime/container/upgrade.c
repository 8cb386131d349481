#include "container/upgrade.h"

#include <limits.h>
#include <linux/magic.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hex.h"

#define SESSION_FILE "session"

/* Its only scratch space was a tmpfs on the working directory, whose path is in this file. */
static void find_scratch(struct arena *arena, int dir_fd, struct state *state)
{
	scoped_buffer struct buffer path = { 0 };
	struct stat info;

	if (read_file(dir_fd, "workdir", PATH_MAX, &path) < 0 || path.length == 0)
		return;
	scoped_fd int root_fd = open_directory(AT_FDCWD, state->rootfs);
	scoped_fd int fd = open_in_root(root_fd, path.data, O_PATH);

	state->scratch_is_on_host = true;
	*list_add(arena, &state->scratch) = (struct scratch_place){
		arena_copy(arena, path.data, path.length),
		is_on_filesystem(fd, TMPFS_MAGIC) && fstat(fd, &info) == 0 ? info.st_dev : 0,
	};
}

static bool is_true(const struct json *saved, const char *key)
{
	return json_get(saved, key) && same(json_get(saved, key)->text, "true");
}

void upgrade_state(const struct json *saved, int dir_fd, struct state *state)
{
	if (json_get(saved, "made_by"))
		return;
	state->is_from_earlier_release = true;
	state->salt = random_hex(saved->arena, SALT_BYTES);
	/* Only a sandbox has its root in its own directory. */
	if (file_exists(dir_fd, "rootfs")) {
		state->maker = is_true(saved, "is_scanner") ? MADE_BY_SCAN : MADE_BY_MAISBX;
		state->first = FIRST_IS_REAPER;
		state->isolation =
			file_exists(dir_fd, "rootfs/.gvisor") ? ISOLATION_GVISOR : ISOLATION_NAMESPACES;
		return;
	}
	state->first = is_true(saved, "is_pause") ? FIRST_IS_IDLE_LOOP : FIRST_IS_PROGRAM;
	state->span = file_exists(dir_fd, SESSION_FILE) ? UNTIL_DELETED : FOR_ONE_COMMAND;
	find_scratch(saved->arena, dir_fd, state);
}

int upgrade_tell_supervisor(int dir_fd, const struct state *state, struct error *err)
{
	if (state->is_from_earlier_release && create_file(dir_fd, SESSION_FILE, 0600, "", 0) < 0 &&
	    errno != EEXIST)
		return fail_errno(err, "mark the container as a session");
	return 0;
}
