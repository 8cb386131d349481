#include "session/copy_host.h"

#include <linux/openat2.h>

#include "base/draft.h"
#include "base/hex.h"
#include "base/path.h"
#include "base/utf8.h"
#include "project/autorun.h"
#include "root/guards.h"

/* Gives `path` with no link in it. */
static int trace(const struct container *c, const char **path, struct error *err)
{
	if (absolute_path(c->arena, path, err) < 0)
		return -1;
	struct route route = trace_path(c->arena, *path);

	for_each(mount, c->spec->mounts) {
		if (!mount_binds(mount) || mount_is_read_only(mount))
			continue;
		for_each(link, route.links)
			if (path_is_within(*link, resolve_path(c->arena, mount->source))) {
				fail(err,
				     "%s is a link that the session can change: give the path that it stands for",
				     *link);
				err->errnum = ELOOP;
				return -1;
			}
	}
	*path = route.end;
	return 0;
}

int host_open_source(const struct container *c, const char *path, struct error *err)
{
	const char *real = path;
	/* As a shell names a pipe. */
	bool is_ours = after_prefix(path, "/dev/fd/") || same(path, "/dev/stdin");

	if (!is_ours && trace(c, &real, err) < 0)
		return -1;
	/* A FIFO is then waited for where an interrupt can end that. */
	int fd = open_resolved(AT_FDCWD, real, O_RDONLY | O_NONBLOCK | O_NOCTTY,
			       is_ours ? 0 : RESOLVE_NO_SYMLINKS);

	return fd < 0 ? fail_errno(err, "read %s", path) : fd;
}

struct host {
	struct guards guards;
	const char *temporary;
};

static const char *judge(const struct unpacker *u, struct arena *arena, const struct spot *spot,
			 enum parcel_kind kind)
{
	const struct host *host = u->context;
	struct error refusal;

	if (kind == PARCEL_LINK)
		return "it is a link";
	if (!same(printable(arena, spot->name), spot->name))
		return "its name is not plain text";
	if ((kind == PARCEL_FILE ? guards_check_file : guards_check_directory)(arena, host->guards,
									       spot->path, &refusal) < 0)
		return arena_format(arena, "%s", refusal.text);
	/* Whoever names such a file means to have it. */
	return same(spot->path, u->top) ? NULL
					: autorun_by_name(arena, base_name(u->top) - u->top + spot->path,
							  kind == PARCEL_DIRECTORY);
}

/* None is made executable, and one that was private stays so. */
static int write_file(struct unpacker *u, const struct spot *spot, struct error *err)
{
	const struct host *host = u->context;
	scoped_draft struct draft draft = NO_DRAFT;
	struct stat old;
	bool replaces =
		fstatat(spot->dir_fd, spot->name, &old, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(old.st_mode);

	if (draft_begin(&draft, spot->dir_fd, host->temporary,
			(replaces ? old.st_mode : spot->mode) & DEFFILEMODE) < 0)
		return fail_errno(err, "write %s", spot->path);
	if (unpack_bytes(u, draft.fd, spot->path, err) < 0)
		return -1;
	return draft_publish(&draft, spot->name) < 0 ? fail_errno(err, "write %s", spot->path) : 0;
}

/* Those of the command that opened the session, whatever flags this one has. */
static struct guards find_guards(const struct session *s)
{
	struct container as_opened = s->container;
	struct settings settings = *as_opened.settings;
	struct policy policy = *as_opened.policy;

	settings.audit_dir = as_opened.state.audit_dir;
	policy.path = s->info.policy_path;
	as_opened.settings = &settings;
	as_opened.policy = &policy;
	return guards_find(&as_opened);
}

int host_unpack(const struct session *s, struct unpacker *u, const char *destination, const char *name,
		struct error *err)
{
	static const struct landing landing = { O_NOFOLLOW, judge, write_file };
	const struct container *c = &s->container;
	struct host *host = arena_alloc(c->arena, sizeof(*host));
	const char *real = destination;

	*host = (struct host){ find_guards(s),
			       arena_format(c->arena, ".maisbx-%s", random_hex(c->arena, 8)) };
	u->landing = &landing;
	u->context = host;
	if (trace(c, &real, err) < 0)
		return -1;
	return unpack(u, ends_with(destination, "/") ? arena_format(c->arena, "%s/", real) : real, name, err);
}
