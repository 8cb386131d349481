/* The engines that read TOML. Podman and CRI-O merge a directory of files, so ours is a file of its own. */
#include <unistd.h>

#include "base/path.h"
#include "setup/containerd_files.h"
#include "setup/engine.h"
#include "setup/toml.h"

#define DROP_IN "50-maisbx.conf"
#define PODMAN_RUNTIMES "engine/runtimes"
#define CRIO_RUNTIME "crio/runtime/runtimes/" RUNTIME_NAME
#define SHIM "runtime_type = \"io.containerd.runc.v2\"\n"
#define POD_USAGE "runtimeClassName: " RUNTIME_NAME ", with the RuntimeClass in deploy/"

static const char *below(const struct edit *edit, const char *table, const char *key)
{
	return arena_format(edit->arena, "%s/%s", table, key);
}

static const char *quoted_program(const struct edit *edit)
{
	return toml_quote(edit->arena, edit->program);
}

/* Adds a table at the end, with the file's own line endings. */
static int append_table(struct edit *edit, struct toml toml, const char *key, const char *body,
			struct error *err)
{
	struct arena *arena = edit->arena;
	const char *newline = strstr(edit->text, "\r\n") ? "\r\n" : "\n";
	struct strings lines =
		split(arena, arena_format(arena, "%s\n%s", toml_header(arena, key), body), "\n");

	for_each(entry, toml)
		if (path_is_within(key, entry->key) && (!entry->is_header || same(entry->key, key)))
			return fail(err, "cannot add %s, since the file has closed %s", lines.items[0],
				    toml_header(arena, entry->key));
	if (*edit->text)
		edit->text = arena_format(arena, "%s%s%s", edit->text,
					  ends_with(edit->text, "\n") ? "" : newline, newline);
	for_each(line, lines)
		edit->text = arena_format(arena, "%s%s%s", edit->text, *line, newline);
	return 0;
}

/* For a runtime that is registered already, and whose other settings are the user's. */
static int update_path(struct edit *edit, struct toml toml, const char *table, const char *key,
		       struct error *err)
{
	const struct toml_entry *path = toml_find(toml, below(edit, table, key));

	if (!path || is_empty(path->text))
		return fail(err, "%s names no program: remove it first", toml_header(edit->arena, table));
	if (edit_replaces(edit, path->text))
		edit->text = arena_format(edit->arena, "%.*s%s%s", (int)path->value_start, edit->text,
					  quoted_program(edit), edit->text + path->end);
	return 0;
}

/* Each version of containerd's file has its own name for the CRI plugin. */
static int read_containerd(const struct edit *edit, struct toml *toml, const char **cri, struct error *err)
{
	if (toml_read(edit->arena, edit->text, toml, err) < 0)
		return -1;
	const char *version = toml_find(*toml, "version") ? toml_text(*toml, "version") : "1";

	if (is_empty(version) || !consists_of(version, DIGITS))
		return fail(err, "version is not a whole number");
	if (same(version, "1") && toml_has(*toml, "plugins/io.containerd.grpc.v1.cri"))
		return fail(
			err,
			"it has the names of version 2, which containerd ignores: put `version = 2` first");
	*cri = same(version, "1")   ? "plugins/cri/containerd"
	       : same(version, "2") ? "plugins/io.containerd.grpc.v1.cri/containerd"
				    : "plugins/io.containerd.cri.v1.runtime/containerd";
	return 0;
}

static bool merges_runtimes(const char *cri)
{
	return strstr(cri, "cri.v1.runtime");
}

static void note_obstacles(struct edit *edit, struct toml toml)
{
	for_each(entry, toml)
		if (path_is_within(entry->key, "disabled_plugins") && entry->text &&
		    ends_with(entry->text, "cri"))
			*list_add(edit->arena, &edit->notes) =
				"disabled_plugins turns off CRI, which Kubernetes needs: take it out of that list.";
}

/* The last value that any of the files gives to a key of CRI's, under whichever version's name. */
static const char *merged_value(const struct edit *edit, const char *key)
{
	const char *value = NULL, *ending = below(edit, "/containerd", key);
	struct toml toml;

	for_each(text, edit->merged)
		if (toml_read(edit->arena, *text, &toml, &(struct error){ 0 }) == 0)
			for_each(entry, toml)
				value = ends_with(entry->key, ending) ? entry->text : value;
	return value;
}

static int add_to_containerd(struct edit *edit, struct error *err)
{
	struct toml toml;
	const char *cri;

	if (read_containerd(edit, &toml, &cri, err) < 0)
		return -1;
	const char *runtimes = below(edit, cri, "runtimes"), *ours = below(edit, runtimes, RUNTIME_NAME);
	const char *usual = merged_value(edit, "default_runtime_name");
	/* The kubelet has one cgroup driver for every runtime. */
	const char *systemd =
		merged_value(edit, arena_format(edit->arena, "runtimes/%s/options/SystemdCgroup",
						is_empty(usual) ? "runc" : usual));
	const char *options = arena_format(edit->arena, "BinaryName = %s\n%s", quoted_program(edit),
					   !systemd		   ? ""
					   : same(systemd, "true") ? "SystemdCgroup = true"
								   : "SystemdCgroup = false");

	note_obstacles(edit, toml);
	if (toml_has(toml, ours))
		return update_path(edit, toml, ours, "options/BinaryName", err);
	/* containerd 1.x forgets its built-in runtime as soon as the file names any. */
	if (!merges_runtimes(cri) && !toml_has(toml, runtimes) &&
	    append_table(edit, toml, below(edit, runtimes, "runc"), SHIM, err) < 0)
		return -1;
	if (append_table(edit, toml, ours, SHIM "pod_annotations = [\"dev.maisbx.*\"]", err) < 0)
		return -1;
	return append_table(edit, toml, below(edit, ours, "options"), options, err);
}

static int remove_from_containerd(struct edit *edit, struct error *err)
{
	struct toml toml;
	const char *cri;

	if (read_containerd(edit, &toml, &cri, err) < 0)
		return -1;
	if (same(merged_value(edit, "default_runtime_name"), RUNTIME_NAME))
		return refuse_to_remove_default("default_runtime_name", err);
	return toml_remove(edit->arena, &edit->text, below(edit, cri, "runtimes/" RUNTIME_NAME), err);
}

static int add_to_podman(struct edit *edit, struct error *err)
{
	const char *line = arena_format(edit->arena, RUNTIME_NAME " = [%s]", quoted_program(edit));
	struct toml toml;

	if (toml_read(edit->arena, edit->text, &toml, err) < 0)
		return -1;
	const struct toml_entry *table = toml_find(toml, PODMAN_RUNTIMES);

	if (toml_has(toml, PODMAN_RUNTIMES "/" RUNTIME_NAME))
		return update_path(edit, toml, PODMAN_RUNTIMES "/" RUNTIME_NAME, "0", err);
	if (!table || !table->is_header)
		return append_table(edit, toml, PODMAN_RUNTIMES, line, err);
	size_t end = table->end + strcspn(edit->text + table->end, "\r\n");

	edit->text = arena_format(edit->arena, "%.*s%s%s%s", (int)end, edit->text,
				  edit->text[end] == '\r' ? "\r\n" : "\n", line, edit->text + end);
	return 0;
}

static int remove_from_podman(struct edit *edit, struct error *err)
{
	return toml_remove(edit->arena, &edit->text, PODMAN_RUNTIMES "/" RUNTIME_NAME, err);
}

static int add_to_crio(struct edit *edit, struct error *err)
{
	/* CRI-O's own packages keep conmon here, where it does not look by itself. */
	static const char conmon[] = "/usr/libexec/crio/conmon";
	const char *body = arena_format(
		edit->arena, "runtime_path = %s\nruntime_type = \"oci\"\nruntime_root = \"/run/maisbx\"\n%s",
		quoted_program(edit),
		access(conmon, X_OK) == 0 ? arena_format(edit->arena, "monitor_path = \"%s\"", conmon) : "");
	struct toml toml;

	if (toml_read(edit->arena, edit->text, &toml, err) < 0)
		return -1;
	if (toml_has(toml, CRIO_RUNTIME))
		return update_path(edit, toml, CRIO_RUNTIME, "runtime_path", err);
	return append_table(edit, toml, CRIO_RUNTIME, body, err);
}

static int remove_from_crio(struct edit *edit, struct error *err)
{
	return toml_remove(edit->arena, &edit->text, CRIO_RUNTIME, err);
}

const struct engine containerd_engine = {
	.name = "containerd",
	.file = "containerd/config.toml",
	/* The one version that both 1.x and 2.x read. */
	.empty = "version = 2\n",
	.add = add_to_containerd,
	.remove = remove_from_containerd,
	.choose_file = containerd_choose_file,
	.confirms = containerd_confirms,
	.reload = "restart containerd",
	.usage = POD_USAGE,
};

const struct engine podman_engine = {
	.name = "podman",
	.file = "containers/containers.conf.d/" DROP_IN,
	.empty = "",
	.add = add_to_podman,
	.remove = remove_from_podman,
	.usage = "podman --runtime=" RUNTIME_NAME " run IMAGE",
};

const struct engine crio_engine = {
	.name = "crio",
	.file = "crio/crio.conf.d/" DROP_IN,
	.empty = "",
	.add = add_to_crio,
	.remove = remove_from_crio,
	.reload = "restart crio",
	.usage = POD_USAGE,
	.needs_root = true,
};
