/* What we keep beside CRIU's files in an image, and what the audit log is told of them. */
#pragma once

#include "criu/job.h"

/* How CRIU's names begin for the standard streams that a restore replaces with its own. */
#define PIPE_STREAM "pipe:"
#define FILE_STREAM "file["

/* Those names for a process's three streams, with "" for one of another kind. */
struct strings image_name_streams(struct arena *arena, uint32_t pid);
/* The same for the streams that the container was given, wherever it has since moved them. */
struct strings image_streams_of(const struct container *c);
int image_save_streams(const struct criu_job *job, struct strings names, struct error *err);
int image_load_streams(const struct criu_job *job, struct strings *names, struct error *err);
/* CRIU looks for some files as the root of the container's user namespace, who may then search the image. */
int image_open_to_namespace(const struct criu_job *job, struct error *err);

/* Adds the image's path, its hash, and those of the images that it builds on. */
int image_describe(const struct criu_job *job, struct json *details, struct error *err);
