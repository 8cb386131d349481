/*
 * A scanner, and a job: one run of it on the sources that it reads. A job's sandbox holds copies of them
 * under neutral names and nothing else of theirs, so no name, configuration or ignore file can steer the
 * scanner.
 */
#pragma once

#include <sys/types.h>

#include "container/settings.h"
#include "find/code.h"

#define COPIES "/code"
#define RULES "/rules"
#define BANDIT_SYNTAX_ERROR "syntax error"

struct conditions;
struct job;

struct scanner {
	const char *name, *program;
	uint32_t languages;
	bool finds_only_secrets;
	const char *version_option;
	const char *sign_of_failure; /* on its standard error */
	int last_exit_code;	     /* of those, from 0, that mean it ran to the end */
	/* Adds the arguments, and any files. */
	int (*prepare)(struct job *job, struct error *err);
	/* Reads its report, with the functions below. A source that this does not cover is not scanned. */
	int (*read)(struct job *job, const struct json *report, struct error *err);

	/* For conditions.h. The first works them out from the rules, for a job that has no sources. */
	int (*derive)(struct job *job, const struct settings *settings, struct conditions *conditions,
		      struct error *err);
	bool (*may_report)(const struct job *job, const struct source *source, struct conditions *conditions);
	/* For resident.h: it is a Python script, or it can be held up at this file once it has started. */
	bool is_python;
	const char *waits_at;

	const struct sarif_scanner *from_policy;
};

extern const struct scanner bandit_scanner, gitleaks_scanner, osv_scanner, semgrep_scanner;
/* Semgrep, for newer_python.h. */
struct scanner bandit_stand_in(void);
struct scanner sarif_scanner(const struct sarif_scanner *from_policy);

/* A source that a scanner did not get through, or all of them if `file` is empty. */
/* How the reason for a gap starts, where Semgrep could not parse the code. */
#define SYNTAX_ERROR "Syntax error"

struct gap {
	const char *file, *reason;
};

/* These name the copies. */
struct results {
	struct findings findings;
	struct LIST(struct gap) gaps;
};

struct job_file {
	const char *path, *text;
	size_t length;
};

struct job {
	struct arena *arena;
	const struct scan_policy *policy;
	struct scanner scanner;
	const char *program; /* NULL if it is not installed */
	struct sources sources;
	bool *covered;

	struct strings args, env;
	struct strings shares; /* the host's paths that it can read */
	struct LIST(struct job_file) files;

	struct results results;
	/* The first gap that is a failure: the scanner should have read that code, and did not. */
	struct gap failure;
	const char *advice; /* for the user, if the failure suggests any */
};

/* Takes those of the sources that the scanner reads. */
struct job job_new(struct arena *arena, const struct scan_policy *policy, struct scanner scanner,
		   struct sources sources);
/* A job like this one, with nothing prepared, on other sources. */
struct job job_like(const struct job *job, struct sources sources);
/* The job as it would be had it read only one of its sources. */
struct job job_part(const struct job *job, size_t index);
const char *copy_extension(const struct source *source);
const char *job_copy_path(const struct job *job, size_t index);
/* The index of the source whose copy a scanner names, or -1. */
ssize_t job_find(const struct job *job, const char *path);
/* That source, or NULL. */
const struct source *job_source(const struct job *job, const char *path);

void job_add_args(struct job *job, const char *const *args);
void job_add_file(struct job *job, const char *path, const char *text, size_t length);
/* Each source as it is, named at the end of the arguments. */
void job_add_copies(struct job *job);

/* Fills in the results from what the scanner printed. */
int job_read(struct job *job, const char *output, size_t length, struct error *err);
void job_cover(struct job *job, const char *path);
/* A gap is what the scanner does not claim to read, such as a syntax error. Any other is a failure. */
void job_add_gap(struct job *job, const char *path, const char *reason);
void job_add_failure(struct job *job, const char *path, const char *reason);
/* Fails for a finding that lacks a rule, or is about no source. */
int job_add_finding(struct job *job, struct finding finding, struct error *err);
uint32_t line_in(const struct json *object, const char *key);
