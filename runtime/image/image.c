#include "image/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>

#include "base/aside.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/path.h"
#include "base/purge.h"
#include "base/syscalls.h"
#include "image/fetch.h"
#include "store/data.h"

#define IMAGE_FORMAT_VERSION 1
#define IMAGE_FILE "image.json"
/* Of the directory of an image that is not whole, as it is being made or removed. */
#define PARTIAL ".partial"
#define NAME_SUFFIX ".json"
/* As `image list` shows one. */
#define SHORT_DIGEST "sha256:0123456789ab"

/* An image's own file lacks `ref`. */
static const struct field image_fields[] = {
	REQUIRED(image, "version", version, AS_FORMAT_VERSION(IMAGE_FORMAT_VERSION)),
	FIELD(image, "ref", ref, AS_STRING),
	REQUIRED(image, "digest", digest, AS_STRING),
	REQUIRED(image, "pulled", pulled, AS_STRING),
	FIELD(image, "bytes", bytes, AS_U64),
	FIELD(image, "env", env, AS_STRINGS),
	FIELD(image, "workdir", workdir, AS_STRING),
	{ 0 },
};
static const struct schema image_schema = OBJECT_SCHEMA(struct image, image_fields, NULL);

static int read_image(struct arena *arena, int dir_fd, const char *name, struct image *image,
		      struct error *err)
{
	scoped_buffer struct buffer text = { 0 };
	const char *top = data_path(arena, DATA_OF_IMAGES);

	*image = (struct image){ 0 };
	if (read_file(dir_fd, name, JSON_MAX_BYTES, &text) < 0)
		return fail_errno(err, "read %s/%s", top, name);
	if (schema_parse(arena, &image_schema, text.data, text.length, image, err) < 0 ||
	    (!digest_digits(image->digest) && fail(err, "it has no digest")))
		return fail_while(err, "%s/%s", top, name);
	image->files = arena_format(arena, "%s/%s/" UNPACKED_FILES, top, digest_digits(image->digest));
	return 0;
}

static int write_image(struct arena *arena, int dir_fd, const char *name, const struct image *image,
		       struct error *err)
{
	scoped_buffer struct buffer text = { 0 };

	schema_print(&image_schema, image, &text);
	if (publish_file(dir_fd, name, arena_format(arena, ".%d", getpid()), 0600, text.data, text.length) <
	    0)
		return fail_errno(err, "write %s", name);
	return 0;
}

static const char *file_of_name(struct arena *arena, const char *name)
{
	return arena_format(arena, "%s" NAME_SUFFIX, digest_of(name, strlen(name)).hex);
}

/* Fails with ENOENT if it was renamed or removed before the lock was ours. */
static int open_locked(int top_fd, const char *name, int operation, uint64_t deadline)
{
	scoped_fd int fd = open_directory(top_fd, name);

	if (fd < 0 || lock_file(fd, operation, deadline) < 0)
		return -1;
	scoped_fd int named_fd = open_directory(top_fd, name);

	if (same_file(fd, named_fd))
		return take_fd(&fd);
	errno = ENOENT;
	return -1;
}

static int compare_refs(const void *a, const void *b)
{
	return strcmp(((const struct image *)a)->ref, ((const struct image *)b)->ref);
}

static int list_names(struct arena *arena, int top_fd, struct images *images, struct error *err)
{
	struct strings files = { 0 };
	struct image image;

	if (list_directory(arena, top_fd, DT_UNKNOWN, &files) < 0)
		return fail_errno(err, "list the images");
	for_each(file, files) {
		if (!ends_with(*file, NAME_SUFFIX))
			continue;
		if (read_image(arena, top_fd, *file, &image, err) == 0 && image.ref)
			*list_add(arena, images) = image;
		else if (err->errnum != ENOENT)
			return -1;
	}
	if (images->count > 1)
		qsort(images->items, images->count, sizeof(*images->items), compare_refs);
	return 0;
}

static size_t count_names(struct images images, const char *digits)
{
	size_t count = 0;

	for_each(image, images)
		count += same(digest_digits(image->digest), digits);
	return count;
}

/* Removes what is partial or has no name, unless it is in use. A pull holds its image until it has named it.
 */
static void sweep(struct arena *arena, int top_fd)
{
	struct strings entries = { 0 };

	list_directory(arena, top_fd, DT_UNKNOWN, &entries);
	for_each(entry, entries) {
		const char *digits =
			digest_digits(arena_format(arena, "sha256:%s", text_before(arena, *entry, ".")));
		scoped_fd int fd = digits ? open_locked(top_fd, *entry, LOCK_EX, 0) : -1;
		const char *partial = arena_format(arena, "%s" PARTIAL, digits ? digits : "");
		struct images images = { 0 };

		if (fd >= 0 &&
		    (same(*entry, partial) ||
		     (same(*entry, digits) && list_names(arena, top_fd, &images, &(struct error){ 0 }) == 0 &&
		      count_names(images, digits) == 0 &&
		      renameat2(top_fd, digits, top_fd, partial, RENAME_NOREPLACE) == 0)))
			purge(top_fd, partial);
	}
}

/* It clears up if we are killed. Closing the fd that this returns sets it off. */
static int start_janitor(int top_fd, const char *partial, struct error *err)
{
	scoped_fd int wait_end = -1;
	scoped_fd int our_end = -1;
	scoped_fd int pidfd = -1;
	pid_t pid = make_pipe(&wait_end, &our_end) < 0
			    ? -1
			    : fork_aside("maisbx-janitor", (int[]){ top_fd, wait_end }, 2, &pidfd);

	if (pid == 0) {
		wait_readable(wait_end, NO_DEADLINE);
		_exit(open_locked(top_fd, partial, LOCK_EX, now_ms() + MINUTE_MS) >= 0 &&
		      purge(top_fd, partial) < 0);
	}
	return pid < 0 ? fail_errno(err, "start the janitor") : take_fd(&our_end);
}

static int fill(struct fetch *f, struct error *err)
{
	if (purge(f->lock_fd, UNPACKED_FILES) < 0 || purge(f->lock_fd, FETCH_WORK) < 0)
		return fail_errno(err, "empty %s", f->directory);
	if (fetch_files(f, err) < 0)
		return -1;
	const struct image image = {
		IMAGE_FORMAT_VERSION, NULL, f->digest, timestamp(f->arena), f->bytes, f->env, f->workdir
	};

	if (write_image(f->arena, f->lock_fd, IMAGE_FILE, &image, err) < 0)
		return -1;
	/* Or a crash could leave an image that looks whole. */
	return syncfs(f->lock_fd) < 0 ? fail_errno(err, "sync %s", f->directory) : 0;
}

/* Returns its directory, with a shared lock. Of two pulls at once, the second waits and then finds it. */
static int unpack_once(struct fetch *f, int top_fd, struct error *err)
{
	const char *digits = digest_digits(f->digest),
		   *partial = arena_format(f->arena, "%s" PARTIAL, digits);

	for (;;) {
		int whole_fd = open_locked(top_fd, digits, LOCK_SH, NO_DEADLINE);

		if (whole_fd >= 0 || errno != ENOENT)
			return whole_fd < 0 ? fail_errno(err, "open the image %s", f->digest) : whole_fd;
		scoped_fd int janitor_fd = start_janitor(top_fd, partial, err);

		if (janitor_fd < 0)
			return -1;
		scoped_fd int fd = mkdirat(top_fd, partial, 0700) < 0 && errno != EEXIST
					   ? -1
					   : open_locked(top_fd, partial, LOCK_EX, NO_DEADLINE);

		if (fd < 0 && errno != ENOENT)
			return fail_errno(err, "create a directory for the image");
		if (fd < 0 || file_exists(top_fd, digits))
			continue;
		f->directory = path_join(f->arena, data_path(f->arena, DATA_OF_IMAGES), partial);
		f->lock_fd = fd;
		if (fill(f, err) < 0) {
			purge(top_fd, partial);
			return -1;
		}
		if (renameat(top_fd, partial, top_fd, digits) < 0 || flock(fd, LOCK_SH) < 0)
			return fail_errno(err, "put the image in place");
		return take_fd(&fd);
	}
}

static int pull(struct fetch *f, int top_fd, struct image *image, struct error *err)
{
	scoped_fd int fd = fetch_digest(f, err) < 0 ? -1 : unpack_once(f, top_fd, err);

	if (fd < 0 || read_image(f->arena, fd, IMAGE_FILE, image, err) < 0)
		return -1;
	image->ref = f->reference.name;
	image->pulled = timestamp(f->arena);
	if (write_image(f->arena, top_fd, file_of_name(f->arena, image->ref), image, err) < 0)
		return -1;
	sweep(f->arena, top_fd);
	return take_fd(&fd);
}

static int begin(struct fetch *f, const char *ref, struct error *err)
{
	return reference_parse(f->arena, ref, &f->reference, err) < 0
		       ? -1
		       : data_open(f->arena, DATA_OF_IMAGES, true, err);
}

int image_pull(struct arena *arena, const char *ref, bool verifies_tls, struct image *image,
	       struct error *err)
{
	struct fetch f = { arena, .verifies_tls = verifies_tls };
	scoped_fd int top_fd = begin(&f, ref, err);
	scoped_fd int fd = top_fd < 0 ? -1 : pull(&f, top_fd, image, err);

	return fd < 0 ? -1 : 0;
}

/* The digits of "sha256:..." or "NAME@sha256:...", or NULL. */
static const char *pinned_digits(const char *ref)
{
	return digest_digits(strrchr(ref, '@') ? strrchr(ref, '@') + 1 : ref);
}

int image_use(struct arena *arena, const char *ref, struct image *image, struct error *err)
{
	struct fetch f = { arena, .verifies_tls = true };
	scoped_fd int top_fd = begin(&f, ref, err);

	if (top_fd < 0)
		return -1;
	const char *file = pinned_digits(ref) ? arena_format(arena, "%s/" IMAGE_FILE, pinned_digits(ref))
					      : file_of_name(arena, f.reference.name);
	bool is_known = read_image(arena, top_fd, file, image, err) == 0;

	if (!is_known && err->errnum != ENOENT)
		return -1;
	int fd = is_known ? open_locked(top_fd, digest_digits(image->digest), LOCK_SH, NO_DEADLINE) : -1;

	image->ref = f.reference.name;
	if (fd < 0 && digest_digits(ref))
		return fail(err, "no image here has that digest: see `maisbx image list`");
	return fd >= 0 ? fd : pull(&f, top_fd, image, err);
}

int image_list(struct arena *arena, struct images *images, struct error *err)
{
	scoped_fd int top_fd = data_open(arena, DATA_OF_IMAGES, false, err);

	if (top_fd < 0)
		return err->errnum == ENOENT ? 0 : -1;
	sweep(arena, top_fd);
	return list_names(arena, top_fd, images, err);
}

int image_remove(struct arena *arena, const char *ref, struct error *err)
{
	struct fetch f = { arena };
	scoped_fd int top_fd = begin(&f, ref, err);
	struct images all = { 0 }, chosen = { 0 };

	if (top_fd < 0 || list_names(arena, top_fd, &all, err) < 0)
		return -1;
	for_each(image, all)
		if (same(image->ref, f.reference.name) ||
		    (strlen(ref) >= strlen(SHORT_DIGEST) && after_prefix(image->digest, ref)))
			*list_add(arena, &chosen) = *image;
	if (chosen.count == 0)
		return fail(err, "it is not here: see `maisbx image list`");
	const char *digits = digest_digits(chosen.items->digest);
	bool is_last = count_names(all, digits) == chosen.count;
	scoped_fd int fd = is_last ? open_locked(top_fd, digits, LOCK_EX, now_ms() + SECOND_MS) : -1;

	if (is_last && fd < 0 && errno == EWOULDBLOCK)
		return fail(err, "a sandbox is using it: see `maisbx session list`");
	for_each(image, chosen)
		if (unlinkat(top_fd, file_of_name(arena, image->ref), 0) < 0 && errno != ENOENT)
			return fail_errno(err, "remove its name");
	release_fd(&fd);
	sweep(arena, top_fd);
	return 0;
}
