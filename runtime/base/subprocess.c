#include "base/subprocess.h"

#include <ctype.h>
#include <linux/close_range.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/fd.h"
#include "base/number.h"
#include "base/syscalls.h"
#include "base/text.h"

#define MAX_OUTPUT_BYTES (64 * MIB)

void subprocess_free(struct subprocess *run)
{
	buffer_free(&run->output);
	buffer_free(&run->errors);
}

static int become_program(const struct subprocess *run, const int stdio[3], pid_t parent, struct error *err)
{
	reset_signals();
	/* If we are killed, nothing of ours stays behind. */
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() != parent)
		return fail(err, "the runtime is gone");
	/* A group of its own lets a timeout end its children too. */
	if (run->timeout_ms)
		setpgid(0, 0);
	for (int fd = 0; fd < 3; fd++)
		if (dup2(stdio[fd], fd) < 0)
			return fail_errno(err, "redirect fd %d", fd);
	/* What our own caller left open is not for this program. */
	sys_close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
	if (run->directory && chdir(run->directory) < 0)
		return fail_errno(err, "chdir to %s", run->directory);
	if (run->prepare && run->prepare(run->context, err) < 0)
		return -1;
	execve(run->path, (char *const *)run->args, run->env ? (char *const *)run->env : environ);
	return fail_errno(err, "exec %s", run->path);
}

static int watch(const struct subprocess *run, pid_t pid, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	scoped_fd int pidfd = sys_pidfd_open(pid);
	scoped_fd int interrupt_fd = run->is_interruptible ? watch_interrupts() : -1;

	if (pidfd < 0)
		return fail_errno(err, "watch %s", run->path);
	int ready_fd = wait_for_either(pidfd, interrupt_fd,
				       run->timeout_ms ? now_ms() + run->timeout_ms : NO_DEADLINE);

	if (ready_fd >= 0)
		return ready_fd == pidfd ? 0 : check_interrupts(err);
	return fail(err, "%s ran past its timeout of %s", run->path,
		    format_duration(&arena, run->timeout_ms));
}

static int await_exit(struct subprocess *run, pid_t pid, struct error *err)
{
	int result = run->timeout_ms || run->is_interruptible ? watch(run, pid, err) : 0, wait_status = 0;

	if (result < 0)
		kill(run->timeout_ms ? -pid : pid, SIGKILL);
	if (TEMP_FAILURE_RETRY(waitpid(pid, &wait_status, 0)) < 0)
		return fail_errno(err, "wait for %s", run->path);
	run->status = exit_status_from_wait(wait_status);
	return result;
}

int subprocess_run(struct subprocess *run, struct error *err)
{
	/* Files, not pipes: neither side can block the other, and a daemon that keeps them delays nobody. */
	scoped_fd int input = memory_file("stdin", run->input.data, run->input.length);
	scoped_fd int output = memory_file("stdout", "", 0);
	scoped_fd int errors = memory_file("stderr", "", 0);
	scoped_fd int report_in = -1;
	scoped_fd int report_out = -1;

	if (input < 0 || output < 0 || errors < 0 || make_pipe(&report_in, &report_out) < 0)
		return fail_errno(err, "prepare to run %s", run->path);

	pid_t parent = getpid(), pid = fork();
	struct error child_error = { 0 };

	if (pid < 0)
		return fail_errno(err, "fork for %s", run->path);
	if (pid == 0) {
		become_program(run, (int[]){ input, output, errors }, parent, &child_error);
		write_all(report_out, &child_error, sizeof(child_error));
		_exit(127);
	}
	release_fd(&report_out);
	bool never_ran = TEMP_FAILURE_RETRY(read(report_in, &child_error, sizeof(child_error))) > 0;

	if (await_exit(run, pid, err) < 0)
		return -1;
	if (never_ran)
		return fail(err, "%.*s", (int)sizeof(child_error.text), child_error.text);
	if (read_from_start(output, MAX_OUTPUT_BYTES, &run->output) < 0 ||
	    read_from_start(errors, MAX_OUTPUT_BYTES, &run->errors) < 0)
		return fail_errno(err, "read the output of %s", run->path);
	return 0;
}

int subprocess_blame(const struct subprocess *run, struct error *err)
{
	const size_t most = 600;
	const struct buffer *said = run->errors.length > 0 ? &run->errors : &run->output;
	size_t end = said->length;

	while (end > 0 && isspace((unsigned char)said->data[end - 1]))
		end--;
	size_t start = end > most ? end - most : 0;

	return fail(err, "%s: exit status %d%s%.*s", run->path, shell_status(run->status), end ? ": " : "",
		    (int)(end - start), end ? said->data + start : "");
}

int subprocess_check(struct subprocess *run, struct error *err)
{
	if (subprocess_run(run, err) < 0)
		return -1;
	return run->status.code == 0 ? 0 : subprocess_blame(run, err);
}

const char *find_program(struct arena *arena, const char *name)
{
	const char *path = getenv("PATH");
	struct strings directories =
		split(arena, arena_format(arena, "%s:" DEFAULT_PATH, path ? path : ""), ":");

	for_each(directory, directories) {
		const char *candidate = arena_format(arena, "%s/%s", *directory, name);

		if (candidate[0] == '/' && access(candidate, X_OK) == 0)
			return candidate;
	}
	return NULL;
}
