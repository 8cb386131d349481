#include "root/engine_root.h"

#include <glob.h>
#include <linux/magic.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "root/account.h"
#include "root/owners.h"

int engine_root_check(const struct container *c, struct error *err)
{
	struct stat root;

	if (!has_engine(c))
		return 0;
	if (stat(c->spec->root.path, &root) < 0)
		return fail_errno(err, "config.json: root.path: %s", c->spec->root.path);
	return S_ISDIR(root.st_mode) ? 0
				     : fail(err, "config.json: root.path: %s is a file", c->spec->root.path);
}

/* They tell of the host's load. Each CPU has its own, so no fixed list can name them. */
static void mask_thermal_counters(const struct container *c)
{
	glob_t found;

	if (glob("/sys/devices/system/cpu/cpu[0-9]*/thermal_throttle", 0, NULL, &found) == 0)
		for (size_t i = 0; i < found.gl_pathc; i++)
			add_once(c->arena, &c->spec->os.masked_paths,
				 arena_format(c->arena, "%s", found.gl_pathv[i]));
	globfree(&found);
}

void engine_root_plan(struct container *c, struct strings *notices)
{
	if (!has_engine(c) || !confines_code(c))
		return;
	account_plan(c);
	owners_plan(c);
	mask_thermal_counters(c);
}

/* Where Docker keeps its own files for this container. NULL under any other engine. */
static const char *docker_directory(const struct container *c)
{
	const char *ending = arena_format(c->arena, "/containers/%s/hostname", c->state.id);

	for_each(mount, c->spec->mounts)
		if (mount_binds(mount) && ends_with(mount->source, ending))
			return path_parent(c->arena, mount->source);
	return NULL;
}

/* Engines mount an overlay for each container, and Docker makes a root for each whatever its storage. */
bool engine_root_is_own(const struct container *c, int root_fd)
{
	return docker_directory(c) ||
	       (is_on_filesystem(root_fd, OVERLAYFS_SUPER_MAGIC) && is_mount_point(root_fd));
}

/* Docker's older builder marks a step only so: it names the image by its hash, and turns the health check
 * off. */
static bool is_docker_build_step(const struct container *c)
{
	const char *directory = docker_directory(c);
	struct json *saved;
	struct error ignored;

	if (!directory ||
	    json_parse_file(c->arena, AT_FDCWD, path_join(c->arena, directory, "config.v2.json"), NULL,
			    &saved, &ignored) < 0)
		return false;
	const struct json *config = json_get(saved, "Config"),
			  *check = json_get(json_get(config, "Healthcheck"), "Test");
	const char *image = json_get_string(config, "Image");

	return image && after_prefix(image, "sha256:") && check && check->first &&
	       same(check->first->text, "NONE");
}

bool engine_root_is_build_step(const struct container *c)
{
	return strstr(c->state.bundle, "/buildkit/executor/") ||
	       after_prefix(base_name(c->state.bundle), "buildah") || is_docker_build_step(c);
}
