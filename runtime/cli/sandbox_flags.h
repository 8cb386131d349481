/* The flags that `sandbox` and `session open` share, for a struct whose member `request` holds them. */
#pragma once

#include "cli/options.h"
#include "sandbox/bundle.h"
#include "store/disk.h"

// clang-format off
#define SANDBOX_OPTIONS(type) \
	{ "timeout", NULL, "TIME", set_quantity, offsetof(type, request.limits.timeout_ms), \
	  "stop a command after this long", &duration_quantity }, \
	{ "memory", NULL, "SIZE", set_quantity, offsetof(type, request.limits.memory), "the memory limit", &memory_quantity }, \
	{ "cpus", NULL, "N", set_quantity, offsetof(type, request.limits.millicpus), "the CPU limit", &cpus_quantity }, \
	{ "pids", NULL, "N", set_quantity, offsetof(type, request.limits.pids), "the most processes and threads", &pids_quantity }, \
	{ "file-size", NULL, "SIZE", set_quantity, offsetof(type, request.limits.file_size), \
	  "the largest file, and the size of each temporary directory", &size_quantity }, \
	{ "max-output", NULL, "SIZE", set_quantity, offsetof(type, request.limits.output), \
	  "stop a command once it has printed more", &size_quantity }, \
	{ "env", NULL, "NAME[=VALUE]", add_text, offsetof(type, request.env), "set a variable, or pass on ours" }, \
	{ "ro", NULL, "SRC[:DST]", add_text, offsetof(type, request.read_only), "let it read a file or directory" }, \
	{ "rw", NULL, "SRC[:DST]", add_text, offsetof(type, request.writable), "let it change a file or directory" }, \
	{ "project", NULL, "DIR", set_text, offsetof(type, request.workspace.project), \
	  "work in a copy of this directory, whose changes you can review" }, \
	{ "hide", NULL, "PATTERN", add_text, offsetof(type, request.workspace.hiding.hide), "keep these files of a share from it" }, \
	{ "show", NULL, "PATTERN", add_text, offsetof(type, request.workspace.hiding.show), \
	  "let it see these after all, such as a project's .env" }, \
	{ "workdir", NULL, "DIR", set_text, offsetof(type, request.workspace.workdir), "its working directory" }, \
	{ "disk", NULL, "SIZE|unlimited", set_quantity, offsetof(type, request.workspace.disk), \
	  "keep its working directory, home and /tmp on disk, and not in memory", &disk_quantity }, \
	{ "image", NULL, "REF", set_text, offsetof(type, request.workspace.image), "take programs and libraries from this OCI image" }, \
	{ "label", NULL, "KEY=VALUE", add_text, offsetof(type, request.labels), "put this in its audit records" }, \
	{ "rootfs", NULL, "DIR", set_text, offsetof(type, request.rootfs), "take programs and libraries from here, not the host" }, \
	{ "isolation", NULL, "namespaces|gvisor", set_word, offsetof(type, request.isolation), \
	  "gvisor adds a kernel of its own, from runsc", isolation_words }
// clang-format on
