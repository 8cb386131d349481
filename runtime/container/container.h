/* A container, and its directory under the state root. Every command works through this. */
#pragma once

#include "audit/append.h"
#include "cgroup/scope.h"
#include "container/settings.h"
#include "linux/pid.h"

#define STATE_FORMAT_VERSION 1

/* A directory that is writable over the read-only root. */
struct scratch_place {
	const char *path; /* with no symlink in it */
	uint64_t device;  /* of what we mounted there, or 0 */
};
struct scratch_places LIST(struct scratch_place);

/* What later commands need, since they get no bundle and few flags. */
struct state {
	uint32_t version;
	const char *id, *bundle, *rootfs, *created, *boot_id, *audit_dir;
	const char *trust;	   /* the level before any demotion */
	const char *narrowed_from; /* and before any annotation, if that differs */
	bool demoted, demoted_by_exec, has_policy;
	bool is_scanner; /* the scan hook's own sandbox, which is neither scanned nor recorded */
	struct overrides overrides;
	uint32_t namespaces; /* CLONE_NEW* flags of those that are not the creator's */
	bool is_pause;	     /* a pod's, in which a loop of ours runs in place of the program */
	bool owns_pid_namespace, keeps_keyring;
	bool has_reaper;  /* process 1 is ours */
	const char *salt; /* for the stand-ins of secrets */
	const char *home; /* of an engine's container, where a sandbox level chose it */
	struct scratch_places scratch;
	bool scratch_is_on_host;
	bool borrows_root; /* see owners.h */
	struct cgroup cgroup;
	struct scope scope;
	struct process_id init;
};

extern const struct schema state_schema;

struct container {
	struct arena *arena;
	const struct settings *settings;
	int root_fd, dir_fd;
	bool locked;
	bool is_disposable; /* made for one `sandbox` command, and gone with it */
	bool uses_gvisor;
	bool is_attended; /* this command runs it from creation to deletion */
	struct state state;
	const struct policy *policy; /* as it was when the container was created */
	int pidfd;		     /* of init; -1 when it is gone */
	struct audit_log audit;

	/* config.h fills these in. */
	struct buffer config_text;
	struct timespec config_saved; /* on the clock of file times; older than anything that was copied in */
	struct spec *spec;
	struct level level;

	struct egress_plan *egress; /* egress.h fills it in; NULL when there is no gate */
};

/* Init holds both open while it waits: it reads the first, and reports a failed start on the second. */
#define START_FIFO "start.fifo"
#define ERROR_FIFO "error.fifo"
/* How long a process may take to start, once the container's own could signal it. */
#define ENTRY_TIMEOUT_MS (20 * SECOND_MS)
#define POLICY_FILE "policy.yaml"

struct container container_new(struct arena *arena, const struct settings *settings);
void container_close(struct container *c);
#define scoped_container __attribute__((cleanup(container_close)))

int container_check_id(const char *id, struct error *err);
/* Fails with `errnum` ENOENT when there is no such container. */
int container_open(struct container *c, const char *id, struct error *err);
/* Takes the id in `c->state`, and holds the lock. Of two claims on one id, exactly one succeeds. */
int container_claim(struct container *c, struct error *err);
int container_save(const struct container *c, struct error *err);
/* Removes the directory, unless it is another runtime's. */
int container_forget(struct container *c, struct error *err);

/* Reads the state again, as it may have changed while we waited. */
int container_lock(struct container *c, struct error *err);
void container_unlock(struct container *c);

/* Of a file in the container's directory. */
const char *container_path(const struct container *c, const char *name);

/* The same for a socket, whose path must be short. It holds while the container is open. */
const char *container_socket_path(const struct container *c, const char *name);
/* Its audit log, under its own copy of the policy. */
struct audit_log *container_log(struct container *c);

/* -1 when there is none. The fd is the caller's. */
int container_open_cache(const struct container *c);
#define CACHE_DIRECTORY ".cache"

/* A program of ours: at this path in the build tree that we run from, else where it is installed. */
const char *container_helper(const struct container *c, const char *path_in_tree);
#define SCAN_HOOK_IN_TREE "hooks/scan/maisbx-scan-hook"
#define SYSTEMD_HELPER_IN_TREE "runtime/systemd/" SYSTEMD_HELPER
