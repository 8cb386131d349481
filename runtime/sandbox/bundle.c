#include "sandbox/bundle.h"

#include <limits.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "base/utf8.h"
#include "container/gvisor.h"
#include "linux/mounts.h"
#include "linux/rootfs.h"
#include "linux/userns.h"
#include "policy/level.h"
#include "sandbox/artifacts.h"
#include "sandbox/host_ids.h"
#include "sandbox/shares.h"

/* From /etc, only what packages ship and programs under /usr fail without. */
// clang-format off
static const char *const host_entries[] = {
	"usr", "bin", "sbin", "lib", "lib32", "lib64", "libx32",
	"etc/alternatives", "etc/fonts", "etc/ld.so.cache", "etc/matplotlibrc", "etc/protocols", "etc/services",
	NULL,
};
// clang-format on

static const char *const certificate_entries[] = {
	"etc/ssl/certs",	"etc/ssl/cert.pem", "etc/pki/tls/certs",
	"etc/pki/tls/cert.pem", "etc/pki/ca-trust", "etc/ca-certificates",
};

/* A root given with --rootfs does not bring these. */
static const char *const own_entries[] = { "code", "dev", "proc", "sys", "tmp", "work", NULL };

static const struct pair generated_files[] = {
	{ "/etc/passwd",
	  "root:x:0:0::/:/bin/false\nsandbox:x:1000:1000::/work:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n" },
	{ "/etc/group", "root:x:0:\nsandbox:x:1000:\nnogroup:x:65534:\n" },
	{ "/etc/hostname", "sandbox\n" },
	{ "/etc/hosts", "127.0.0.1 localhost sandbox\n::1 localhost\n" },
};

static void add_entry(struct bundle *b, enum entry_kind kind, const char *path, const char *text,
		      size_t length)
{
	*list_add(b->arena, &b->entries) = (struct root_entry){ kind, path, text, length };
}

static void add_mapping(struct json *parent, const char *key, struct id_mapping mapping)
{
	struct json *node = json_add(json_add(parent, key, JSON_ARRAY), NULL, JSON_OBJECT);

	json_add_unsigned(node, "containerID", mapping.container_id);
	json_add_unsigned(node, "hostID", mapping.host_id);
	json_add_unsigned(node, "size", mapping.size);
}

static int add_id_maps(struct bundle *b, struct error *err)
{
	struct json *os = json_get(b->config, "linux");
	struct id_mapping range = { .size = IDS_PER_SANDBOX };

	if (!is_host_root()) {
		add_mapping(os, "uidMappings", (struct id_mapping){ SANDBOX_ID, geteuid(), 1 });
		add_mapping(os, "gidMappings", (struct id_mapping){ SANDBOX_ID, getegid(), 1 });
		return 0;
	}
	/* The kernel counts some things for each user, and lets a user signal and trace its own processes. */
	if ((b->ids_fd = host_ids_claim(b->arena, &range.host_id, err)) < 0)
		return -1;
	add_mapping(os, "uidMappings", range);
	add_mapping(os, "gidMappings", range);
	b->host_id = range.host_id + SANDBOX_ID;
	return 0;
}

static struct json *add_bind(struct bundle *b, const char *source, const char *destination, mode_t mode,
			     bool writable)
{
	struct json *mount = json_add(json_get(b->config, "mounts"), NULL, JSON_OBJECT);
	const char *options[] = { "rbind", "rprivate", "rnosuid", "rnodev", writable ? NULL : "rro", NULL };

	json_add_string(mount, "source", source);
	json_add_string(mount, "destination", destination);
	json_add_strings(mount, "options", options);
	add_entry(b, S_ISDIR(mode) ? ENTRY_DIRECTORY : ENTRY_FILE, destination, NULL, 0);
	return mount;
}

static void add_from_root(struct bundle *b, const char *root, const char *name)
{
	const char *source = path_join(b->arena, root, name), *path = path_join(b->arena, "/", name);
	char link[PATH_MAX] = "";
	struct stat info;

	if (lstat(source, &info) < 0)
		return;
	if (S_ISLNK(info.st_mode) && readlink(source, link, sizeof(link) - 1) > 0)
		add_entry(b, ENTRY_LINK, path, arena_format(b->arena, "%s", link), 0);
	else if (S_ISDIR(info.st_mode) || S_ISREG(info.st_mode))
		add_bind(b, source, path, info.st_mode, false);
}

static int add_root(struct bundle *b, const char *root, int root_fd, bool is_given, struct error *err)
{
	struct strings names = is_given ? (struct strings){ 0 } : strings_from(b->arena, host_entries);

	if (is_given && list_directory(b->arena, root_fd, DT_UNKNOWN, &names) < 0)
		return fail_errno(err, "--rootfs: list %s", root);
	json_for_each(mount, json_get(b->config, "mounts"))
		add_entry(b, ENTRY_DIRECTORY, json_get_string(mount, "destination"), NULL, 0);
	for_each(name, names)
		if (!strings_contain(own_entries, *name))
			add_from_root(b, root, *name);
	for_each_row(name, certificate_entries)
		if (b->has_network && !is_given)
			add_from_root(b, root, *name);
	if (!strings_contain(strings_or_none(names), "etc"))
		for_each_row(file, generated_files)
			add_entry(b, ENTRY_FILE, file->key, file->value, strlen(file->value));
	return 0;
}

static bool can_id_map(const char *source, struct id_mapping uid, struct id_mapping gid, struct error *err)
{
	struct mount probe = { .source = source,
			       .uid_mappings = { &uid, 1, 1 },
			       .gid_mappings = { &gid, 1, 1 },
			       .kind = MOUNT_RECURSIVE };
	scoped_fd int fd = mounts_open_id_mapped(&probe, 0, err);

	return fd >= 0;
}

/* Such as /bin, which leads into /usr. */
static const char *follow_own_links(const struct bundle *b, const char *path)
{
	for_each(entry, b->entries) {
		if (entry->kind != ENTRY_LINK || !path_is_within(path, entry->path))
			continue;
		const char *target = path_join(b->arena, path_parent(b->arena, entry->path), entry->text);

		return path_normalise(b->arena,
				      arena_format(b->arena, "%s%s", target, path + strlen(entry->path)));
	}
	return path;
}

/* Inside a bind, the place that a share is mounted on is one of the host's files. */
static int check_mount_point(const struct bundle *b, const struct share *share, mode_t mode,
			     struct error *err)
{
	const char *path = follow_own_links(b, share->destination);
	const struct json *outer = NULL;
	struct stat info;

	json_for_each(mount, json_get(b->config, "mounts"))
		if (path_is_within(path, json_get_string(mount, "destination")))
			outer = mount;
	if (!outer || json_get(outer, "type"))
		return 0;
	const char *top = json_get_string(outer, "destination"), *kind = S_ISDIR(mode) ? "directory" : "file";
	const char *on_host =
		arena_format(b->arena, "%s%s", json_get_string(outer, "source"), path + strlen(top));

	if (lstat(on_host, &info) < 0)
		return errno == ENOENT && same(json_get(outer, "options")->last->text, "rro")
			       ? fail(err,
				      "%s is read-only in the sandbox: give a DST outside it, or first create the %s %s",
				      top, kind, on_host)
			       : 0;
	if (!same(path, top) && !S_ISLNK(info.st_mode) && S_ISDIR(info.st_mode) != S_ISDIR(mode))
		return fail(err, "a %s cannot take the place of %s: give another DST", kind, on_host);
	return 0;
}

static int add_share(struct bundle *b, const struct share *share, const char *code, struct error *err)
{
	struct stat info;

	if (stat(share->source, &info) < 0)
		return fail_errno(err, "%s", share->source);
	if (code && path_is_within(code, share->destination))
		return fail(err, "it would cover the code at %s: give another DST", code);
	if (check_mount_point(b, share, info.st_mode, err) < 0)
		return -1;
	struct json *mount = add_bind(b, share->source, share->destination, info.st_mode, share->writable);
	struct id_mapping uid = { info.st_uid, b->host_id, 1 }, gid = { info.st_gid, b->host_id, 1 };

	/* The sandbox's user is no account of the host, so it acts on these files as their owner. */
	if (b->host_id && can_id_map(share->source, uid, gid, err)) {
		add_mapping(mount, "uidMappings", uid);
		add_mapping(mount, "gidMappings", gid);
		return 0;
	}
	return b->host_id && share->writable ? -1 : 0;
}

/* Links let the code import its neighbours, while what runs is still our copy of it. */
static void link_siblings(struct bundle *b, struct shares shares, const char *file)
{
	struct pairs siblings = shares_find_siblings(b->arena, shares, file);

	for_each(sibling, siblings)
		add_entry(b, ENTRY_LINK, path_join(b->arena, CODE_DIRECTORY, sibling->key), sibling->value,
			  0);
}

static void activate_virtualenv(struct bundle *b, struct shares shares)
{
	const char *path = shares_find_virtualenv(b->arena, shares, &b->warning);
	struct json *env = json_get(json_get(b->config, "process"), "env");

	if (!path)
		return;
	json_add_string(env, NULL, arena_format(b->arena, "VIRTUAL_ENV=%s", path));
	json_add_string(env, NULL, arena_format(b->arena, "PATH=%s/bin:" DEFAULT_PATH, path));
}

static bool is_below_work(const char *path)
{
	return after_prefix(path, WORK_DIRECTORY "/");
}

/* The working directory then starts with the mount points that hand_over() has prepared. */
static void fill_work_from_root(struct bundle *b)
{
	json_for_each(mount, json_get(b->config, "mounts"))
		if (same(json_get_string(mount, "destination"), WORK_DIRECTORY) && json_get(mount, "type"))
			json_add_string(json_get(mount, "options"), NULL, "tmpcopyup");
}

static int add_shares(struct bundle *b, const struct sandbox_request *request, const struct snippet *snippet,
		      struct error *err)
{
	struct shares shares = { 0 };
	bool mounts_in_work = false;

	if (shares_read(b->arena, request->read_only, request->writable, &shares, err) < 0)
		return -1;
	for_each(share, shares) {
		if (add_share(b, share, snippet->path, err) < 0)
			return share_blame(share, err);
		b->shares_work |= same(share->destination, WORK_DIRECTORY);
		mounts_in_work |= is_below_work(share->destination);
	}
	if (mounts_in_work)
		fill_work_from_root(b);
	if (snippet->source && shares.count > 0)
		link_siblings(b, shares, snippet->source);
	activate_virtualenv(b, shares);
	return 0;
}

static int add_gvisor(struct bundle *b, struct error *err)
{
	const char *runsc = find_program(b->arena, "runsc");

	if (!runsc)
		return fail(err, "--isolation gvisor: runsc is not installed");
	if (!b->host_id)
		return fail(err, "--isolation gvisor needs root");
	add_bind(b, runsc, GVISOR_PROGRAM, S_IFREG, false);
	struct json *mount = json_add(json_get(b->config, "mounts"), NULL, JSON_OBJECT);

	json_add_string(mount, "type", "tmpfs");
	json_add_string(mount, "source", "tmpfs");
	json_add_string(mount, "destination", GVISOR_DIRECTORY);
	json_add_strings(mount, "options", (const char *[]){ "mode=700", NULL });
	add_entry(b, ENTRY_DIRECTORY, GVISOR_DIRECTORY, NULL, 0);
	return 0;
}

static int add_environment(struct bundle *b, struct strings given, struct error *err)
{
	struct json *env = json_get(json_get(b->config, "process"), "env");

	for_each(entry, given) {
		const char *ours = getenv(*entry);

		if (!strchr(*entry, '=') && !ours)
			return fail(err, "--env %s: that variable is not set", *entry);
		if (**entry == '=')
			return fail(err, "--env: a variable needs a name");
		json_add_string(env, NULL,
				strchr(*entry, '=') ? *entry : arena_format(b->arena, "%s=%s", *entry, ours));
	}
	return 0;
}

/* The config is kept and hashed as JSON, which would alter any other bytes. */
static int check_text(const struct json *node, struct error *err)
{
	if (node->kind == JSON_STRING && !is_utf8(node->text))
		return json_fail(node, err, "is not UTF-8");
	json_for_each(child, node)
		if (check_text(child, err) < 0)
			return -1;
	return 0;
}

int bundle_plan(struct bundle *b, const struct sandbox_request *request, struct error *err)
{
	const char *template = embedded_file("bundle-templates/sandbox.json"),
		   *root = request->rootfs ? request->rootfs : "/";
	scoped_fd int root_fd = open_directory(AT_FDCWD, root);
	struct snippet snippet = { 0 };

	if (root_fd < 0)
		return fail_errno(err, "--rootfs %s", root);
	if (absolute_path(b->arena, &root, err) < 0 ||
	    snippet_load(b->arena, &request->snippet, root_fd, &snippet, err) < 0 ||
	    json_parse(b->arena, template, strlen(template), &b->config, err) < 0)
		return -1;
	json_add_strings(json_get(b->config, "process"), "args", snippet.args.items);
	b->interpreter = snippet.path ? snippet.args.items[0] : NULL;
	if (snippet.path)
		add_entry(b, ENTRY_FILE, snippet.path, snippet.text, snippet.length);
	if (add_id_maps(b, err) < 0 || add_root(b, root, root_fd, request->rootfs, err) < 0 ||
	    add_shares(b, request, &snippet, err) < 0 || (request->uses_gvisor && add_gvisor(b, err) < 0) ||
	    add_environment(b, request->env, err) < 0)
		return -1;
	return check_text(b->config, err);
}

void bundle_close(struct bundle *b)
{
	if (b->host_id)
		release_fd(&b->ids_fd);
}

static int make_entry(int root_fd, const struct root_entry *entry, struct error *err)
{
	scoped_fd int fd =
		entry->text ? rootfs_make_parent(root_fd, entry->path, err)
			    : rootfs_make_path(root_fd, entry->path,
					       entry->kind == ENTRY_FILE ? PATH_FILE : PATH_DIRECTORY, err);
	const char *name = base_name(entry->path);

	if (fd < 0 || !entry->text)
		return fd < 0 ? -1 : 0;
	/* A share can have the place of a sibling's link. */
	if (entry->kind == ENTRY_LINK ? symlinkat(entry->text, fd, name) < 0 && errno != EEXIST
				      : create_file(fd, name, 0644, entry->text, entry->length) < 0)
		return fail_errno(err, "create %s in the sandbox", entry->path);
	return 0;
}

/* The code can write beside a mount point in its working directory, and `--out` can tell one from a result.
 */
static int hand_over(const struct bundle *b, int root_fd, const struct root_entry *entry, struct error *err)
{
	if (entry->kind == ENTRY_FILE && !entry->text &&
	    fchmodat(root_fd, entry->path + 1, MOUNT_POINT_MODE, 0) < 0)
		return fail_errno(err, "mark %s in the sandbox", entry->path);
	for (const char *path = entry->path; b->host_id && is_below_work(path);
	     path = path_parent(b->arena, path))
		if (fchownat(root_fd, path + 1, b->host_id, b->host_id, AT_SYMLINK_NOFOLLOW) < 0)
			return fail_errno(err, "give %s to the sandbox's user", path);
	return 0;
}

int bundle_populate(int dir_fd, void *context, struct error *err)
{
	const struct bundle *b = context;
	mode_t old_mask = umask(022);
	scoped_fd int root_fd = mkdirat(dir_fd, "rootfs", 0755) < 0 ? -1 : open_directory(dir_fd, "rootfs");
	int result = root_fd < 0 ? fail_errno(err, "create the sandbox's root") : 0;

	for_each(entry, b->entries)
		if (result == 0 && (make_entry(root_fd, entry, err) < 0 ||
				    (is_below_work(entry->path) && hand_over(b, root_fd, entry, err) < 0)))
			result = -1;
	umask(old_mask);
	return result;
}
