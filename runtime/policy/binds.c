#include "policy/binds.h"

#include "base/path.h"
#include "policy/tighten.h"

/* A bind may neither hold one of these, nor lie inside one. */
static const char *const sensitive_paths[] = {
	"/boot",	   "/dev",
	"/proc",	   "/sys",
	"/etc/cron.d",	   "/etc/gshadow",
	"/etc/maisbx",	   "/etc/shadow",
	"/etc/ssh",	   "/etc/sudoers",
	"/etc/sudoers.d",  "/root/.ssh",
	"/run/dbus",	   "/run/systemd/private",
	"/var/spool/cron",
};

/* Engines bind single files from inside these, but the whole gives control of every container. */
static const char *const engine_directories[] = {
	"/run/containerd",     "/run/crio",	      "/run/docker",	 "/run/podman",
	"/var/lib/containerd", "/var/lib/containers", "/var/lib/docker", "/var/lib/kubelet",
};

/* These are refused wherever they are. */
static const char *const sensitive_names[] = {
	"buildkitd.sock",
	"containerd.sock",
	"containerd.sock.ttrpc",
	"cri-dockerd.sock",
	"crio.sock",
	"docker.sock",
	"podman.sock",
	".aws",
	".gnupg",
	".kube",
	".ssh",
	NULL,
};

static const char *const harmless_devices[] = { "/dev/null", "/dev/zero", "/dev/random", "/dev/urandom",
						NULL };

bool binds_is_sensitive(struct arena *arena, const char *source)
{
	struct strings parts = split(arena, source, "/");

	for_each(part, parts)
		if (strings_contain(sensitive_names, *part))
			return true;
	if (strings_contain(harmless_devices, source) || after_prefix(source, "/dev/shm/"))
		return false;
	for_each_row(path, sensitive_paths)
		if (path_is_within(source, *path) || path_is_within(*path, source))
			return true;
	for_each_row(directory, engine_directories)
		if (path_is_within(*directory, source))
			return true;
	/* A whole home directory, or a user's runtime directory with its sockets. */
	return (parts.count <= 2 && path_is_within(source, "/home")) ||
	       (parts.count <= 3 && path_is_within(source, "/run/user"));
}

bool binds_takes_files(struct arena *arena, const char *directory)
{
	/* A bind of these would show what others keep there, which a new file does not. */
	return same(directory, "/root") || same(path_parent(arena, directory), "/home") ||
	       same(directory, "/dev/shm") || !binds_is_sensitive(arena, directory);
}

static const char *advice_for(const char *source)
{
	if (!strstr(base_name(source), ".sock"))
		return "bind a narrower directory, or use the trust level oci";
	return "it controls the engine, so run this container at the trust level oci. For testcontainers, set "
	       "TESTCONTAINERS_RYUK_DISABLED=true";
}

int binds_check(struct arena *arena, const char *source, const struct level *level, struct error *err)
{
	if (is_sandbox(level) && binds_is_sensitive(arena, source))
		return level_refuses(
			level, arena_format(arena, "a bind of the host's %s: %s", source, advice_for(source)),
			err);
	return 0;
}
