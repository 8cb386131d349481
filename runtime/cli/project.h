/* The commands for a project's changes, and for images. */
#pragma once

#include "cli/command.h"

extern const struct command session_apply_command, session_diff_command, session_discard_command,
	image_list_command, image_pull_command, image_remove_command;

/* One line on stderr, and the exit status with which `sandbox` fails. */
int report_own_failure(const struct invocation *call, const struct error *err);
