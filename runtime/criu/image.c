#include "criu/image.h"

#include "base/digest.h"
#include "base/file.h"

#define STREAMS_FILE "descriptors.json"
#define STREAM_COUNT 3
/* CRIU links it to the image that has the pages which did not change. */
#define PARENT_LINK "parent"
#define MAX_PARENTS 1000

static const char *name_stream(struct arena *arena, const char *path)
{
	const char *target = read_link(arena, path);
	struct statx info;

	if (target && after_prefix(target, PIPE_STREAM))
		return target;
	if (statx(AT_FDCWD, path, 0, STATX_TYPE | STATX_INO | STATX_MNT_ID, &info) < 0 ||
	    !S_ISREG(info.stx_mode))
		return "";
	return arena_format(arena, FILE_STREAM "%llx:%llx]", info.stx_mnt_id, info.stx_ino);
}

struct strings image_name_streams(struct arena *arena, uint32_t pid)
{
	struct strings names = { 0 };

	for (int fd = 0; fd < STREAM_COUNT; fd++)
		*list_add(arena, &names) = name_stream(arena, arena_format(arena, "/proc/%u/fd/%d", pid, fd));
	return names;
}

struct strings image_streams_of(const struct container *c)
{
	if (c->state.streams.count > 0)
		return c->state.streams;

	/* An earlier release noted none, and a file that is there now may be the container's own. */
	struct strings names = image_name_streams(c->arena, c->state.init.pid);

	for_each(name, names)
		*name = after_prefix(*name, PIPE_STREAM) ? *name : "";
	return names;
}

int image_save_streams(const struct criu_job *job, struct strings names, struct error *err)
{
	struct json *list = json_new(job->container->arena, JSON_ARRAY);
	scoped_buffer struct buffer text = { 0 };

	for_each(name, names)
		json_add_string(list, NULL, *name);
	json_print(list, JSON_ONE_LINE, &text);
	if (replace_file(job->image_fd, STREAMS_FILE, "." STREAMS_FILE, 0600, text.data, text.length) < 0)
		return fail_errno(err, "write %s/" STREAMS_FILE, job->image_path);
	return 0;
}

int image_load_streams(const struct criu_job *job, struct strings *names, struct error *err)
{
	struct arena *arena = job->container->arena;
	struct json *list;

	if (!file_exists(job->image_fd, STREAMS_FILE))
		return fail(err, "%s holds no checkpoint, or only a pre-dump: it has no " STREAMS_FILE,
			    job->image_path);
	if (json_parse_file(arena, job->image_fd, STREAMS_FILE, NULL, &list, err) < 0)
		return fail_while(err, "%s", job->image_path);
	json_for_each(name, list)
		if (name->kind == JSON_STRING)
			*list_add(arena, names) = name->text;
	if (list->kind != JSON_ARRAY || list->length != names->count || names->count > STREAM_COUNT)
		return fail(err, "%s/" STREAMS_FILE " is not a list of the standard streams",
			    job->image_path);
	return 0;
}

int image_open_to_namespace(const struct criu_job *job, struct error *err)
{
	struct stat info;
	uint32_t group;

	if (!id_on_host(job->container->spec->os.gid_mappings, 0, &group))
		return 0;
	/* One that was opened to anyone else is as its owner wants it. */
	if (fstat(job->image_fd, &info) < 0 || (info.st_mode & ((S_IRWXG & ~S_IXGRP) | S_IRWXO)))
		return 0;
	if (fchown(job->image_fd, (uid_t)-1, group) < 0 || fchmod(job->image_fd, info.st_mode | S_IXGRP) < 0)
		return fail_errno(err, "let the container's root search %s", job->image_path);
	return 0;
}

static int hash_file(int fd, struct digest *digest)
{
	scoped_arena struct arena arena = { 0 };
	struct digester *digester = digester_new(&arena);
	char chunk[64 * KIB];
	ssize_t count;

	while ((count = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof(chunk)))) > 0)
		digester_add(digester, chunk, (size_t)count);
	*digest = digester_finish(digester);
	return count < 0 ? -1 : 0;
}

/* Of what `sha256sum` prints for its files, in the order of their names. Logs are no part of it. */
static int add_digest(struct json *parent, const char *key, int dir_fd, struct error *err)
{
	struct arena *arena = parent->arena;
	scoped_buffer struct buffer lines = { 0 };
	struct strings names = { 0 };
	struct digest digest;

	if (list_directory(arena, dir_fd, DT_UNKNOWN, &names) < 0)
		return fail_errno(err, "list it");
	for_each(name, names) {
		if (!ends_with(*name, ".img") && !same(*name, STREAMS_FILE))
			continue;
		scoped_fd int fd = openat(dir_fd, *name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

		if (fd < 0 || hash_file(fd, &digest) < 0)
			return fail_errno(err, "read %s", *name);
		buffer_add_text(&lines, arena_format(arena, "%s  %s\n", digest.hex, *name));
	}
	digest = digest_of(lines.data, lines.length);
	json_add_string(parent, key, arena_format(arena, "%s", digest.hex));
	return 0;
}

static int add_parents(struct json *parents, int image_fd, struct error *err)
{
	scoped_fd int fd = open_directory(image_fd, PARENT_LINK);

	while (fd >= 0) {
		scoped_fd int child_fd = take_fd(&fd);

		if (parents->length == MAX_PARENTS)
			return fail(err, "it builds on more than %d others", MAX_PARENTS);
		if (add_digest(parents, NULL, child_fd, err) < 0)
			return fail_while(err, "its parent");
		fd = open_directory(child_fd, PARENT_LINK);
	}
	return 0;
}

int image_describe(const struct criu_job *job, struct json *details, struct error *err)
{
	json_add_string(details, "image", job->image_path);
	if (add_digest(details, "image_sha256", job->image_fd, err) < 0 ||
	    add_parents(json_add(details, "parents_sha256", JSON_ARRAY), job->image_fd, err) < 0)
		return fail_while(err, "hash the image %s", job->image_path);
	return 0;
}
