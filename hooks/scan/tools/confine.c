#include "tools/confine.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "base/fd.h"
#include "tools/installed.h"
#include "tools/turn.h"

#define MAX_OUTPUT_BYTES (64 * MIB)

static const char *const advice_by_ending[ENDED_UNKNOWN + 1] = {
	[ENDED_TIMEOUT] = "try again, or raise scan.timeout in the policy",
	[ENDED_MEMORY] = "raise scan.memory in the policy",
};

int confined_open(struct sandbox *box, const struct job *job, const struct settings *settings,
		  uint64_t timeout_ms, struct error *err)
{
	struct settings own = *settings;
	struct job shared = *job;

	own.trust = STRICTEST_LEVEL;
	own.policy = &builtin_policy;
	sandbox_begin(box, job->arena, &own);
	share_program(&shared);
	const struct sandbox_request request = {
		.snippet = { .operands = job->args, .is_command = true },
		.env = job->env,
		.read_only = shared.shares,
		.limits = { .memory = scan_memory(job->policy), .timeout_ms = timeout_ms },
		.maker = MADE_BY_SCAN,
	};

	return sandbox_open(box, &request, err);
}

/* Returns the scanner's exit code. */
static int run_sandbox(const struct job *job, const struct settings *settings, enum ending *ending,
		       struct error *err)
{
	scoped_sandbox struct sandbox box;
	const struct outcome *outcome = &box.launch.task.outcome;

	if (confined_open(&box, job, settings, scan_timeout_ms(job->policy), err) < 0)
		return -1;
	for_each(file, job->files)
		sandbox_put(&box, file->path, file->text, file->length);
	if (sandbox_exec(&box, err) < 0)
		return -1;
	*ending = outcome->ending;
	return outcome->message ? fail(err, "%s", outcome->message) : shell_status(outcome->exit);
}

/* If the hook is killed then so are we, and the sandbox's janitor removes what is left. */
static int work(const struct confined *run, const struct job *job, const struct settings *settings,
		int turns_fd, pid_t hook)
{
	struct error *failure = &run->end->failure;
	scoped_fd int nothing = memory_file("stdin", "", 0);
	struct rlimit size;

	if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != hook || dup2(nothing, STDIN_FILENO) < 0 ||
	    dup2(run->output_fd, STDOUT_FILENO) < 0 || dup2(run->errors_fd, STDERR_FILENO) < 0 ||
	    getrlimit(RLIMIT_FSIZE, &size) < 0)
		return fail_errno(failure, "prepare its sandbox");
	/* Its output is copied into our memory. */
	size.rlim_cur = size.rlim_cur < MAX_OUTPUT_BYTES ? size.rlim_cur : MAX_OUTPUT_BYTES;
	setrlimit(RLIMIT_FSIZE, &size);
	int code = run->shortcut ? run->shortcut(job, run->context) : -1;

	if ((run->end->took_shortcut = code >= 0))
		return code;
	scoped_fd int turn_fd = turns_fd < 0 ? -1 : await_turn(turns_fd, job->policy, failure);

	if (turns_fd >= 0 && turn_fd < 0)
		return -1;
	code = run_sandbox(job, settings, &run->end->ending, failure);

	/* A step that failed harmlessly may have left its words. */
	if (code >= 0)
		*failure = (struct error){ 0 };
	return code;
}

int confined_start(struct confined *run, const struct job *job, const struct settings *settings, int turns_fd,
		   struct error *err)
{
	scoped_fd int output_fd = memory_file("stdout", "", 0);
	scoped_fd int errors_fd = memory_file("stderr", "", 0);
	void *shared =
		mmap(NULL, sizeof(*run->end), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t hook = getpid();

	*run = (struct confined){ -1, output_fd, errors_fd, shared, run->shortcut, run->context };
	if (output_fd < 0 || errors_fd < 0 || shared == MAP_FAILED || (run->pid = fork()) < 0)
		return fail_errno(err, "start its sandbox");
	if (run->pid == 0)
		_exit(work(run, job, settings, turns_fd, hook));
	take_fd(&output_fd);
	take_fd(&errors_fd);
	return 0;
}

static bool is_normal_exit(const struct scanner *scanner, int code)
{
	if (!scanner->from_policy || scanner->from_policy->exit_codes.count == 0)
		return code >= 0 && code <= scanner->last_exit_code;
	for_each(normal, scanner->from_policy->exit_codes)
		if ((int)*normal == code)
			return true;
	return false;
}

/* Python ends a stack trace with the cause, and other programs start with it. */
static const char *cause_in(struct arena *arena, const char *errors)
{
	struct strings lines = split(arena, errors, "\n");

	if (lines.count == 0)
		return "it printed nothing";
	return strstr(errors, "Traceback (") ? lines.items[lines.count - 1]
					     : arena_format(arena, "%.300s", errors);
}

int confined_finish(struct confined *run, struct job *job, struct buffer *output, struct error *err)
{
	scoped_fd int output_fd = take_fd(&run->output_fd);
	scoped_fd int errors_fd = take_fd(&run->errors_fd);
	scoped_buffer struct buffer errors = { 0 };
	int wait_status = 0;
	long waited = TEMP_FAILURE_RETRY(waitpid(run->pid, &wait_status, 0));
	struct exit_status status = exit_status_from_wait(wait_status);
	struct confined_end end = *run->end;

	munmap(run->end, sizeof(end));
	run->took_shortcut = end.took_shortcut;
	job->advice = advice_by_ending[end.ending];
	if (waited < 0 || read_from_start(output_fd, MAX_OUTPUT_BYTES, output) < 0 ||
	    read_from_start(errors_fd, MAX_OUTPUT_BYTES, &errors) < 0)
		return fail_errno(err, "collect its output");
	if (end.failure.text[0])
		return fail(err, "%s", end.failure.text);
	if (!is_normal_exit(&job->scanner, status.code) || output->length == 0)
		return fail(err, "exit status %d: %s", shell_status(status),
			    cause_in(job->arena, errors.data));
	if (job->scanner.sign_of_failure && strstr(errors.data, job->scanner.sign_of_failure))
		job_add_failure(job, NULL, "one of its checks gave up");
	return 0;
}

int confined_run(struct job *job, const struct settings *settings, struct buffer *output, struct error *err)
{
	struct confined run = { 0 };

	return confined_start(&run, job, settings, -1, err) < 0 ? -1
								: confined_finish(&run, job, output, err);
}
