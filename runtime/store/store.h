/*
 * A store is what one sandbox keeps on disk, in a directory that is named by its id:
 *
 *     store.json       the record. It is written first and removed first
 *     ledger           see ledger.h
 *     kept             is there once the sandbox has gone and left changes
 *     unsynced         too, if it went with the host
 *     disk             with `--disk SIZE`, the filesystem that is mounted on `files`
 *     files/project    the upper layer of the project
 *     files/NUMBER     of each other directory that is on disk
 */
#pragma once

#include "base/schema.h"
#include "store/hidden.h"

#define STORE_FORMAT_VERSION 1
#define STORE_FILES "files"
#define LEDGER_FILE "ledger"
#define PROJECT_LAYER "project"
#define UPPER_DIRECTORY ".upper"

struct store_record {
	uint32_t version;
	const char *id, *name, *created, *boot_id;
	const char *container, *audit_dir; /* the first is its directory in the state root */
	uint64_t disk;			   /* 0 unless it has a filesystem of its own */
	const char *project;		   /* NULL if it has none */
	uint64_t project_inode, opened_ns;
	struct hiding hiding;
	struct pairs guarded; /* each path that `apply` must not change, and what it is */
	struct pairs annotations;
};

struct store {
	struct arena *arena;
	const char *path;
	int dir_fd, files_fd;
	struct store_record record;
};

struct store store_new(struct arena *arena);
void store_close(struct store *store);
#define scoped_store __attribute__((cleanup(store_close)))

/* From its `path` and `record`. It is in use until the fd that this returns is closed. */
int store_create(struct store *store, struct error *err);
/* Reads the record. `errnum` is ENOENT if there is none. */
int store_open(struct store *store, const char *path, struct error *err);
/* Comes before anything below, and opens `files_fd`. `errnum` is ENOENT if the store was removed meanwhile.
 */
int store_lock(struct store *store, struct error *err);
void store_unlock(struct store *store);
/* Returns -1 and sets errno. */
int store_open_upper(const struct store *store);
/* Leaves only the project's layer, for as long as nobody applies or discards it. */
int store_keep(struct store *store, struct error *err);
int store_remove(struct store *store, struct error *err);

bool store_is_kept(const struct store *store);
/* The host stopped while the sandbox ran, so its last writes may not have reached the disk. */
bool store_may_be_torn(const struct store *store);
bool store_is_in_use(const struct store *store);
/* The path of each. This also clears away what a killed maisbx left of one. */
struct strings store_list(struct arena *arena);
