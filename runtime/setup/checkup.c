#include "setup/checkup.h"

#include <sys/statvfs.h>

#include "base/file.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "base/utf8.h"
#include "setup/registration.h"
#include "task/scan_hook.h"

#define LITTLE_SPACE (16 * MIB)

void diagnose(struct checkup *up, const char *check, enum health health, const char *fix, const char *format,
	      ...)
{
	va_list args;

	va_start(args, format);
	scoped_mem char *detail = xvformat(format, args);

	va_end(args);
	*list_add(up->arena, &up->diagnoses) =
		(struct diagnosis){ check, health, printable(up->arena, detail), fix };
}

/* The checks that follow go by the policy, or by the built-in one if it is broken. */
static void check_policy(struct checkup *up)
{
	const struct policy *policy;
	struct error err;

	if (policy_choose(up->arena, up->settings.policy_path, &policy, &err) < 0) {
		diagnose(up, "policy", HEALTH_PROBLEM, "correct the file: until then no container starts",
			 "%s", err.text);
		return;
	}
	up->settings.policy = policy;
	all_is_well(up, "policy", "%s; engines' containers run at the level %s",
		    policy->path ? policy->path : "built in",
		    policy->default_level ? policy->default_level : "oci");
}

/* A directory is made at its first use, so a missing one is judged by its nearest parent. */
static void check_directory(struct checkup *up, const char *check, const char *path, const char *flag)
{
	const char *fix =
		arena_format(up->arena, "give %s a directory that you own and nobody else can write", flag);
	struct statvfs disk;
	struct error err;

	if (!path) {
		diagnose(up, check, HEALTH_PROBLEM, fix, "there is no home directory to keep it in");
		return;
	}
	scoped_fd int fd = open_private_directory(path, false, &err);
	const char *nearest = path;

	while (!file_exists(AT_FDCWD, nearest) && !same(nearest, "/"))
		nearest = path_parent(up->arena, nearest);
	if (fd < 0 && err.errnum != ENOENT)
		diagnose(up, check, HEALTH_PROBLEM, fix, "%s", err.text);
	else if (access(nearest, W_OK) < 0 || statvfs(nearest, &disk) < 0)
		diagnose(up, check, HEALTH_PROBLEM, fix, "%s cannot be written", nearest);
	else if (disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < LITTLE_SPACE)
		diagnose(up, check, disk.f_bavail ? HEALTH_WARNING : HEALTH_PROBLEM,
			 arena_format(up->arena, "free some space, or give %s a directory elsewhere", flag),
			 "%s has less than %s free", nearest, format_size(up->arena, LITTLE_SPACE));
	else
		all_is_well(up, check, "%s%s", path, fd < 0 ? ", to be made at its first use" : "");
}

/* Without one, code is `unscanned`, which the default level still runs. One that fails refuses all code. */
static void check_scanners(struct checkup *up)
{
	struct scanner_states scanners = { 0 };
	struct error err;

	if (scan_hook_list_scanners(up->arena, &up->settings, &scanners, &err) < 0)
		diagnose(up, "scanners", HEALTH_WARNING,
			 "solve any problem above; if there is none, run `make install` again", "%s",
			 err.text);
	for_each(scanner, scanners) {
		if (scanner->problem)
			diagnose(up, scanner->name, scanner->path ? HEALTH_PROBLEM : HEALTH_WARNING,
				 scanner->fix, "%s", scanner->problem);
		else
			all_is_well(up, scanner->name, "%s %s%s", scanner->path,
				    scanner->version ? scanner->version : "works",
				    scanner->is_resident ? ", and is resident" : "");
	}
}

static void check_engine(struct checkup *up, const struct engine *engine)
{
	const char *path = config_path(up->arena, engine->file, false);
	const char *own = is_ordinary_user() ? config_path(up->arena, engine->file, true) : NULL;
	const char *fix =
		arena_format(up->arena, "run `maisbx setup %s`, as the user who runs it", engine->name);
	struct registration plan;
	struct error err;

	if (own && file_exists(AT_FDCWD, own))
		path = own;
	if (registration_plan(up->arena, engine, path, up->settings.program, false, &plan, &err) < 0)
		diagnose(up, engine->name, HEALTH_WARNING, fix, "%s", err.text);
	else if (registration_changes(&plan))
		diagnose(up, engine->name, HEALTH_WARNING, fix, "this copy of maisbx is not registered");
	else if (engine->confirms && !engine->confirms(up->arena, path, &err))
		diagnose(up, engine->name, HEALTH_WARNING, "correct its file, until it shows the runtime",
			 "registered in %s, but %s", plan.file.path, err.text);
	else
		all_is_well(up, engine->name, "registered in %s", plan.file.path);
}

void check_installation(struct checkup *up)
{
	check_policy(up);
	check_directory(up, "audit directory", up->settings.audit_dir, "--audit-dir");
	check_directory(up, "state directory", up->settings.root, "--root");
	check_scanners(up);
	for (const struct engine *const *engine = engines; *engine; engine++)
		if (!(*engine)->starts_no_containers && find_program(up->arena, (*engine)->name))
			check_engine(up, *engine);
}
