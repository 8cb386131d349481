#include "session/unpack.h"

#include "base/file.h"
#include "base/path.h"

#define MAX_ENTRIES 1000000
/* In place of a directory that is left out, with all that is in it. */
#define NOWHERE (-1)

static int unpack_entry(struct unpacker *u, const struct spot *spot, unsigned depth, struct error *err);

static int out_of_turn(struct unpacker *u, struct error *err)
{
	u->wire->has_failed = true;
	return fail(err, "the other side of the copy sent parcel %u out of turn", u->wire->last.kind);
}

int unpack_bytes(struct unpacker *u, int fd, const char *path, struct error *err)
{
	struct wire *wire = u->wire;
	const struct parcel *parcel = &wire->last;

	while (parcel_receive(wire, err) == 0) {
		if (parcel->kind == PARCEL_END) {
			wire->files += fd >= 0;
			return 0;
		}
		if (parcel->kind != PARCEL_BYTES)
			return out_of_turn(u, err);
		/* A sparse file, or many links to one, take little room in the session. */
		if (u->max_bytes && (u->received_bytes += parcel->length) > u->max_bytes)
			return failed(error_set(err, ERROR_RUNTIME, EFBIG, "the copy is past --max-size %s",
						format_size(wire->arena, u->max_bytes)));
		if (fd < 0)
			continue;
		if (write_all(fd, parcel->data, parcel->length) < 0)
			return fail_errno(err, "write %s", path);
		wire_count(wire, parcel->data, parcel->length);
	}
	return -1;
}

static int enter_directory(const struct unpacker *u, int dir_fd, const char *name, mode_t mode)
{
	if (mkdirat(dir_fd, name, mode | S_IRWXU) < 0 && errno != EEXIST)
		return -1;
	return openat(dir_fd, name, O_PATH | O_DIRECTORY | O_CLOEXEC | u->landing->open_flags);
}

static int unpack_directory(struct unpacker *u, const struct spot *spot, unsigned depth, struct error *err)
{
	const struct parcel *parcel = &u->wire->last;
	scoped_fd int fd =
		spot->dir_fd == NOWHERE ? NOWHERE : enter_directory(u, spot->dir_fd, spot->name, spot->mode);

	if (fd < 0 && spot->dir_fd != NOWHERE) {
		errno = errno == ENOTDIR ? EEXIST : errno;
		return fail_errno(err, "make the directory %s", spot->path);
	}
	u->wire->digester = NULL;
	while (parcel_receive(u->wire, err) == 0) {
		if (parcel->kind == PARCEL_END)
			return 0;
		if (depth > MAX_TREE_DEPTH || parcel->kind == PARCEL_BYTES || same(parcel->data, "."))
			return out_of_turn(u, err);
		scoped_mem char *path =
			xformat("%s/%s", same(spot->path, "/") ? "" : spot->path, parcel->data);

		if (unpack_entry(u, &(struct spot){ fd, base_name(path), path, parcel->value & ACCESSPERMS },
				 depth + 1, err) < 0)
			break;
	}
	return -1;
}

static int make_link(const struct spot *spot, const char *target, struct error *err)
{
	if (symlinkat(target, spot->dir_fd, spot->name) < 0 &&
	    (errno != EEXIST || unlinkat(spot->dir_fd, spot->name, 0) < 0 ||
	     symlinkat(target, spot->dir_fd, spot->name) < 0))
		return fail_errno(err, "make the link %s", spot->path);
	return 0;
}

/* Returns whether the entry is to be made. */
static bool admit(struct unpacker *u, const struct spot *spot, const char *text)
{
	enum parcel_kind kind = u->wire->last.kind;
	scoped_arena struct arena arena = { 0 };

	if (spot->dir_fd == NOWHERE)
		return false;
	const char *reason = kind == PARCEL_LEFT_OUT ? text
			     : u->landing->judge     ? u->landing->judge(u, &arena, spot, kind)
						     : NULL;

	if (reason)
		wire_leave_out(u->wire, spot->path, reason);
	return !reason;
}

/* The parcel that begins it has been received. */
static int unpack_entry(struct unpacker *u, const struct spot *spot, unsigned depth, struct error *err)
{
	const struct parcel *parcel = &u->wire->last;
	const char *text = parcel->data + strlen(parcel->data) + 1;
	bool is_made = admit(u, spot, text);

	if (u->max_bytes && ++u->entries > MAX_ENTRIES)
		return failed(
			error_set(err, ERROR_RUNTIME, EFBIG, "the copy has more than %d files", MAX_ENTRIES));
	if (parcel->kind == PARCEL_DIRECTORY)
		return unpack_directory(u, is_made ? spot : &(struct spot){ NOWHERE, .path = spot->path },
					depth, err);
	if (parcel->kind == PARCEL_FILE)
		return is_made ? u->landing->write_file(u, spot, err) : unpack_bytes(u, -1, spot->path, err);
	return is_made ? make_link(spot, text, err) : 0;
}

static int open_parent(const struct unpacker *u, const char *path, struct error *err)
{
	struct strings parts = split(u->wire->arena, path, "/");
	int fd = open("/", O_PATH | O_CLOEXEC);

	for (size_t i = 0; fd >= 0 && i + 1 < parts.count; i++) {
		scoped_fd int above_fd = fd;

		fd = enter_directory(u, above_fd, parts.items[i], ACCESSPERMS);
	}
	return fd < 0 ? fail_errno(err, "write %s", path) : fd;
}

int unpack(struct unpacker *u, const char *destination, const char *name, struct error *err)
{
	struct arena *arena = u->wire->arena;
	const struct parcel *parcel = &u->wire->last;
	struct stat info;
	bool goes_inside =
		ends_with(destination, "/") || (stat(destination, &info) == 0 && S_ISDIR(info.st_mode));

	if (parcel_receive(u->wire, err) < 0)
		return -1;
	if (parcel->kind != PARCEL_FILE && parcel->kind != PARCEL_DIRECTORY)
		return out_of_turn(u, err);
	if (goes_inside && !name)
		return failed(error_set(err, ERROR_RUNTIME, EISDIR, "write %s", destination));
	u->top = path_join(arena, destination, goes_inside ? name : ".");
	struct spot spot = { .name = same(u->top, "/") ? "." : base_name(u->top),
			     u->top,
			     parcel->value & ACCESSPERMS };
	const char *refusal = u->landing->judge ? u->landing->judge(u, arena, &spot, parcel->kind) : NULL;

	if (refusal) {
		fail(err, "write %s: %s", u->top, refusal);
		err->errnum = EPERM;
		return -1;
	}
	scoped_fd int parent_fd = spot.dir_fd = open_parent(u, u->top, err);

	return parent_fd < 0 ? -1 : unpack_entry(u, &spot, 0, err);
}
