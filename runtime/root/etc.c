#include "root/etc.h"

#include <linux/openat2.h>
#include <stdio.h>

/* As in base/digest.c. MD5 is what dpkg records. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/md5.h>

#include "base/cache.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/hex.h"
#include "base/lock.h"
#include "base/path.h"
#include "root/crypto_settings.h"

#define DPKG_STATUS "/var/lib/dpkg/status"
#define DPKG_INFO "/var/lib/dpkg/info"
#define UCF_CHECKSUMS "/var/lib/ucf/hashfile"
#define UCF_OWNERS "/var/lib/ucf/registry"
#define MAX_TEXT_BYTES (256 * MIB)
#define MAX_FILE_BYTES (16 * MIB)

#define COPIES "etc"
#define SCRATCH "scratch"
#define BUILD_TIMEOUT_MS MINUTE_MS

const struct pair etc_own_files[] = {
	{ "/etc/passwd",
	  "root:x:0:0::/:/bin/false\nsandbox:x:1000:1000::/work:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n" },
	{ "/etc/group", "root:x:0:\nsandbox:x:1000:\nnogroup:x:65534:\n" },
	{ "/etc/hostname", "sandbox\n" },
	{ "/etc/hosts", "127.0.0.1 localhost sandbox\n::1 localhost\n" },
	{ 0 },
};

/* The gate's own is mounted on the first. The host's time zone would say where it is. */
static const struct pair more_own_files[] = { { "/etc/resolv.conf", "" }, { "/etc/timezone", "Etc/UTC\n" } };
static const struct pair own_links[] = { { "/etc/localtime", "/usr/share/zoneinfo/Etc/UTC" },
					 { "/etc/mtab", "/proc/self/mounts" } };

/* Taken as they are: the index of libraries, the lists of authorities, and what a host without dpkg needs
 * most. */
// clang-format off
static const char *const public_files[] = {
	"/etc/ld.so.cache", "/etc/ssl/certs/ca-certificates.crt", "/etc/ssl/certs/java/cacerts",
	"/etc/ssl/cert.pem", "/etc/pki/tls/cert.pem", "/etc/pki/tls/certs/ca-bundle.crt",
	"/etc/fonts/fonts.conf", "/etc/matplotlibrc", "/etc/protocols", "/etc/services",
};
// clang-format on

/* Packages' scripts fill these with links. */
static const char *const link_directories[] = { "/etc/alternatives", "/etc/fonts/conf.d", "/etc/ssl/certs" };

/* Where such a link may lead. What is under /opt works once that is shared. */
static const char *const program_directories[] = { "/usr", "/bin", "/sbin", "/lib", "/lib64", "/opt" };

struct builder {
	struct arena *arena;
	int etc_fd;
	struct strings links; /* these wait until the files that they lead to are there */
	struct error *err;
};

struct pairs etc_read_checksums(struct arena *arena, const char *text)
{
	struct strings lines = split(arena, text, "\n");
	struct pairs files = { 0 };

	for_each(line, lines) {
		struct strings words =
			strstr(*line, " /etc/") ? split(arena, *line, " ") : (struct strings){ 0 };

		if (words.count < 2)
			continue;
		bool is_path_first = words.items[0][0] == '/';
		struct pair file = { words.items[!is_path_first], words.items[is_path_first] };

		if (after_prefix(file.key, "/etc/") && !path_climbs(file.key) &&
		    strlen(file.value) == 2 * (size_t)MD5_DIGEST_LENGTH)
			*list_add(arena, &files) = file;
	}
	return files;
}

/* Empty if it cannot be read, so that less is shared. */
static const char *read_text(struct arena *arena, const char *path)
{
	scoped_buffer struct buffer text = { 0 };

	return read_file(AT_FDCWD, path, MAX_TEXT_BYTES, &text) < 0
		       ? ""
		       : arena_copy(arena, text.data, text.length);
}

/* Whether any user of the host can read it. */
static bool is_public(struct arena *arena, const char *path)
{
	struct stat info;

	for (mode_t needed = S_IROTH; !same(path, "/"); path = path_parent(arena, path), needed = S_IXOTH)
		if (stat(path, &info) < 0 || !(info.st_mode & needed))
			return false;
	return true;
}

/* Opens the copy of one of the host's directories, and makes it if need be. */
static int open_copy(const struct builder *b, const char *path)
{
	if (same(path, "/etc"))
		return open_directory(b->etc_fd, ".");

	scoped_fd int parent_fd = open_copy(b, path_parent(b->arena, path));

	if (parent_fd < 0 || (mkdirat(parent_fd, base_name(path), 0755) < 0 && errno != EEXIST))
		return -1;
	return open_resolved(parent_fd, base_name(path), O_PATH | O_DIRECTORY, RESOLVE_NO_SYMLINKS);
}

/* A name may be taken, by a share or by an earlier rule. */
static int check_made(const struct builder *b, const char *path, bool was_made)
{
	return was_made || errno == EEXIST || errno == ENOTDIR || errno == ELOOP
		       ? 0
		       : fail_errno(b->err, "create %s in the sandbox", path);
}

static int put_file(const struct builder *b, const char *path, mode_t mode, const char *data, size_t length)
{
	scoped_fd int fd = open_copy(b, path_parent(b->arena, path));

	return check_made(b, path, fd >= 0 && create_file(fd, base_name(path), mode, data, length) == 0);
}

static int put_link(const struct builder *b, const char *path, const char *text)
{
	scoped_fd int fd = open_copy(b, path_parent(b->arena, path));

	return check_made(b, path, fd >= 0 && symlinkat(text, fd, base_name(path)) == 0);
}

static bool has_checksum(const struct buffer *data, const char *wanted)
{
	unsigned char bytes[MD5_DIGEST_LENGTH];
	char hex[2 * sizeof(bytes) + 1];
	MD5_CTX context;

	MD5_Init(&context);
	MD5_Update(&context, data->data, data->length);
	MD5_Final(bytes, &context);
	hex_encode(bytes, sizeof(bytes), hex);
	return same(hex, wanted);
}

/* The bytes that are checked are the bytes that are copied. `checksum` may be NULL. */
static int copy_file(const struct builder *b, const char *path, const char *checksum)
{
	scoped_buffer struct buffer data = { 0 };
	struct stat info;

	if (!is_public(b->arena, path) || stat(path, &info) < 0 || !S_ISREG(info.st_mode) ||
	    read_file(AT_FDCWD, path, MAX_FILE_BYTES, &data) < 0 ||
	    (checksum && !has_checksum(&data, checksum)))
		return 0;
	return put_file(b, path, info.st_mode & S_IXOTH ? 0755 : 0644, data.data, data.length);
}

static bool is_shown(const struct builder *b, const char *path)
{
	for_each_row(directory, program_directories)
		if (path_is_within(path, *directory))
			return true;
	return after_prefix(path, "/etc/") && file_exists(b->etc_fd, after_prefix(path, "/etc/"));
}

/* Only if it leads to what the sandbox has, as its text could name someone's home. */
static int copy_link(const struct builder *b, const char *path)
{
	const char *text = read_link(b->arena, path);

	if (!text || !is_shown(b, trace_path(b->arena, path).end) ||
	    !is_public(b->arena, path_parent(b->arena, path)))
		return 0;
	return put_link(b, path, text);
}

/* A package's list also has its directories and links, which have no checksum. */
static int copy_listed(struct builder *b, const char *list)
{
	scoped_buffer struct buffer text = { 0 };
	struct stat info;

	if (read_file(AT_FDCWD, list, MAX_TEXT_BYTES, &text) < 0)
		return 0;
	for (const char *line = text.data; (line = strstr(line, "\n/etc/")); line++) {
		const char *path = text_before(b->arena, line + 1, "\n");

		if (path_climbs(path) || lstat(path, &info) < 0)
			continue;
		if (S_ISLNK(info.st_mode))
			*list_add(b->arena, &b->links) = path;
		if (!S_ISDIR(info.st_mode) || !is_public(b->arena, path))
			continue;
		scoped_fd int fd = open_copy(b, path);

		if (check_made(b, path, fd >= 0) < 0)
			return -1;
	}
	return 0;
}

static int copy_packaged(struct builder *b)
{
	struct pairs files = etc_read_checksums(b->arena, read_text(b->arena, DPKG_STATUS));
	struct strings lists = find_matches(b->arena, DPKG_INFO "/*.list");

	for_each(file, files)
		if (copy_file(b, file->key, file->value) < 0)
			return -1;
	for_each(list, lists)
		if (copy_listed(b, *list) < 0)
			return -1;
	return 0;
}

static bool is_linked_from_its_package(const char *path)
{
	scoped_arena struct arena arena = { 0 };
	struct strings owners = split(&arena, read_text(&arena, UCF_OWNERS), " \t\n"), shipped = { 0 };

	for (size_t i = 0; i + 1 < owners.count; i += 2)
		if (same(owners.items[i + 1], path))
			shipped = split(&arena,
					read_text(&arena, arena_format(&arena, DPKG_INFO "/%s.list",
								       owners.items[i])),
					"\n");
	for_each(file, shipped)
		if (path_is_within(*file, "/usr") && same(read_link(&arena, *file), path))
			return true;
	return false;
}

/* A package's script wrote these, perhaps from the host's own answers. So only those that are part of /usr.
 */
static int copy_generated(const struct builder *b)
{
	struct pairs files = etc_read_checksums(b->arena, read_text(b->arena, UCF_CHECKSUMS));

	for_each(file, files)
		if (is_linked_from_its_package(file->key) && copy_file(b, file->key, file->value) < 0)
			return -1;
	return 0;
}

/* One that is as it was installed is there already. */
static int copy_crypto_settings(const struct builder *b, const struct crypto_file *file)
{
	struct strings paths = find_matches(b->arena, file->pattern);

	for_each(path, paths) {
		scoped_buffer struct buffer kept = { 0 };

		if (!is_public(b->arena, *path))
			continue;
		crypto_settings_filter(file, read_text(b->arena, *path), &kept);
		if (put_file(b, *path, 0644, kept.data, kept.length) < 0)
			return -1;
	}
	return 0;
}

static int put_own(const struct builder *b)
{
	for (const struct pair *file = etc_own_files; file->key; file++)
		if (put_file(b, file->key, 0644, file->value, strlen(file->value)) < 0)
			return -1;
	for_each_row(file, more_own_files)
		if (put_file(b, file->key, 0644, file->value, strlen(file->value)) < 0)
			return -1;
	for_each_row(link, own_links)
		if (put_link(b, link->key, link->value) < 0)
			return -1;
	return 0;
}

int etc_build(int etc_fd, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct builder b = { &arena, etc_fd, .err = err };

	if (put_own(&b) < 0 || copy_packaged(&b) < 0 || copy_generated(&b) < 0)
		return -1;
	for_each_row(path, public_files)
		if (copy_file(&b, *path, NULL) < 0)
			return -1;
	for (const struct crypto_file *file = crypto_files; file->pattern; file++)
		if (copy_crypto_settings(&b, file) < 0)
			return -1;
	for_each_row(directory, link_directories) {
		struct strings paths = find_matches(&arena, path_join(&arena, *directory, "*"));

		for_each(path, paths)
			*list_add(&arena, &b.links) = *path;
	}
	for_each(path, b.links)
		if (copy_link(&b, *path) < 0)
			return -1;
	return 0;
}

static void add_version(struct cache_entry *entry, const char *path)
{
	struct stat info = { 0 };

	stat(path, &info);
	cache_key_add_number(entry, info.st_dev);
	cache_key_add_number(entry, info.st_ino);
	cache_key_add(entry, &info.st_ctim, sizeof(info.st_ctim));
}

/* An edit to any other file needs no new copy: the old one still has what the package installed. */
static const char *name_of_copy(struct arena *arena)
{
	scoped_cache_entry struct cache_entry entry = cache_entry(-1, COPIES);

	add_version(&entry, DPKG_STATUS);
	for_each_row(path, public_files)
		add_version(&entry, *path);
	for_each_row(path, link_directories)
		add_version(&entry, *path);
	for (const struct crypto_file *file = crypto_files; file->pattern; file++) {
		struct strings paths = find_matches(arena, file->pattern);

		for_each(path, paths)
			add_version(&entry, *path);
	}
	return arena_format(arena, "%.32s", digest_of(entry.key.data, entry.key.length).hex);
}

/* Each sandbox holds a shared lock on its copy. */
static int hold_copy(int copies_fd, const char *name)
{
	scoped_fd int fd = open_directory(copies_fd, name);

	if (fd < 0 || flock(fd, LOCK_SH | LOCK_NB) < 0)
		return -1;

	scoped_fd int still_fd = open_directory(copies_fd, name);

	return same_file(fd, still_fd) ? take_fd(&fd) : -1;
}

/* By way of another name, so that a kill leaves no part of one to be used. */
static void remove_unused_copies(struct arena *arena, int copies_fd)
{
	struct strings names = { 0 };

	remove_tree(copies_fd, SCRATCH);
	list_directory(arena, copies_fd, DT_UNKNOWN, &names);
	for_each(name, names) {
		scoped_fd int fd = open_directory(copies_fd, *name);

		if (flock(fd, LOCK_EX | LOCK_NB) == 0 && renameat(copies_fd, *name, copies_fd, SCRATCH) == 0)
			remove_tree(copies_fd, SCRATCH);
	}
}

static int make_copy(struct arena *arena, int copies_fd, const char *name, struct error *err)
{
	if (lock_file(copies_fd, LOCK_EX, now_ms() + BUILD_TIMEOUT_MS) < 0)
		return fail_errno(err, "wait for another sandbox to copy /etc");
	if (file_exists(copies_fd, name))
		return 0;
	remove_unused_copies(arena, copies_fd);

	scoped_fd int fd = mkdirat(copies_fd, SCRATCH, 0755) < 0 ? -1 : open_directory(copies_fd, SCRATCH);

	if (fd >= 0 && etc_build(fd, err) < 0) {
		remove_tree(copies_fd, SCRATCH);
		return -1;
	}
	if (fd < 0 || renameat(copies_fd, SCRATCH, copies_fd, name) < 0)
		return fail_errno(err, "keep a copy of /etc");
	return 0;
}

int etc_open_cached(struct arena *arena, int cache_fd, const char **path, struct error *err)
{
	mkdirat(cache_fd, COPIES, 0700);
	scoped_fd int copies_fd = open_directory(cache_fd, COPIES);
	const char *name = name_of_copy(arena);
	int fd = hold_copy(copies_fd, name);

	*path = arena_format(arena, COPIES "/%s", name);
	if (fd >= 0)
		return fd;
	if (copies_fd < 0)
		return fail_errno(err, "open the cache of /etc");
	if (make_copy(arena, copies_fd, name, err) < 0)
		return -1;
	fd = hold_copy(copies_fd, name);
	return fd < 0 ? fail_errno(err, "open the copy of /etc") : fd;
}
