#include "porter/judge.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "base/clock.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"
#include "base/utf8.h"
#include "container/config.h"
#include "porter/feed.h"
#include "task/ledger.h"
#include "task/notices.h"
#include "task/records.h"
#include "task/restriction.h"
#include "task/scan_hook.h"

/* A judge is outside the container's limits, so only this many scan at once, and this many wait for input. */
#define TURNS 8
#define FEEDS 32
#define TURN_INTERVAL_MS 20
/* Starts cost the code nothing. Past this many of each kind, a container's are not recorded. */
#define MAX_RECORDS 10000

struct judge {
	const struct court *court;
	struct container *c;
	struct task *task; /* with the start's process and scan in place of its own */
	const struct start *start;
	uint32_t own_verdict; /* the task's, which has been acted on */
	int caller_pidfd, stderr_fd;
};

int court_open(struct court *court, struct container *c)
{
	court->container = c;
	court->turns_fd = memory_file("turns", "", 0);
	court->memory =
		mmap(NULL, sizeof(*court->memory), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	return court->turns_fd < 0 || court->memory == MAP_FAILED ? -1 : 0;
}

static bool lock_bytes(const struct judge *j, short type, off_t first, off_t count)
{
	return fcntl(j->court->turns_fd, F_SETLK, &(struct flock){ type, SEEK_SET, first, count }) == 0;
}

static bool take_one_of(const struct judge *j, off_t first, off_t count)
{
	for (off_t byte = first; byte < first + count; byte++)
		if (lock_bytes(j, F_WRLCK, byte, 1))
			return true;
	return false;
}

/* A judge whose caller has gone ends here. */
static void await_turn(const struct judge *j)
{
	while (!take_one_of(j, 0, TURNS))
		if (wait_readable(j->caller_pidfd, now_ms() + TURN_INTERVAL_MS))
			_exit(0);
}

/* It gives up the turn. */
static void scan(const struct judge *j, int input_fd)
{
	scan_hook_on_start(j->c, j->task, j->start->root_fd, input_fd);
	lock_bytes(j, F_UNLCK, 0, TURNS);
}

/*
 * Returns whether the task's caller has it. With our rights we write to no file that the code chose, and the
 * code may have the only reader of a pipe. So where this fails, the notice comes at the task's end.
 */
static bool write_line(const struct judge *j, const char *notice)
{
	const char *line = arena_format(j->c->arena, "maisbx: %s\n", printable(j->c->arena, notice));
	struct stat info;

	if (fstat(j->stderr_fd, &info) < 0)
		return false;
	bool is_terminal = S_ISCHR(info.st_mode) && isatty(j->stderr_fd);

	if (!(is_terminal || S_ISFIFO(info.st_mode)) ||
	    poll(&(struct pollfd){ j->stderr_fd, POLLOUT }, 1, SECOND_MS) != 1 ||
	    write_all(j->stderr_fd, line, strlen(line)) < 0)
		return false;
	return is_terminal || info.st_ino == j->task->stderr_inode || info.st_ino == j->task->stdout_inode;
}

static void tell(const struct judge *j, const char *denied, const char *notice, const char *confinement)
{
	ledger_add(j->c->arena, j->c->dir_fd, j->task,
		   (struct ledger_entry){ denied, notice, confinement, write_line(j, notice) });
}

/* Shell code that is given as text, and has nothing to note, would fill the log with a build's recipes. */
static bool is_worth_recording(const struct judge *j)
{
	const struct scan_report *report = &j->task->scan;

	for_each(file, report->files)
		if (file->file[0] == '/' || j->start->language != SCAN_SHELL)
			return true;
	return report->findings.count + report->skipped.count > 0;
}

static int record(const struct judge *j, const char *decision, const char *reason, struct error *err)
{
	_Atomic uint64_t *count =
		reason ? &j->court->memory->other_records : &j->court->memory->plain_records;

	if ((!reason && !is_worth_recording(j)) || (*count)++ >= MAX_RECORDS)
		return 0;
	if (record_start(j->c, j->task, decision, reason, err) < 0 && record_is_required(j->c))
		return fail_while(err, "trust level %s runs nothing unrecorded", j->c->level.name);
	return 0;
}

/* Whoever concludes the task lifts the restriction, so that must not have happened yet. */
static int restrict_task(struct container *c, const struct task *task, struct error *err)
{
	scoped_fd int pidfd = -1;

	if (process_open(task->id, &pidfd, err) < 0 ||
	    (process_is_alive(pidfd) && restriction_impose(c, task, err) < 0))
		return -1;
	if (process_is_alive(pidfd))
		return 0;
	restrictions_settle(c);
	return fail(err, "the command that this belongs to has ended, and cannot be restricted");
}

static int confine_task(struct container *c, struct task *task, struct error *err)
{
	if (container_lock(c, err) < 0 || config_restore(c, err) < 0 ||
	    task->act_on_verdict(c, task, err) < 0)
		return -1;
	return task->is_restricted ? restrict_task(c, task, err) : 0;
}

/* Leaves a warning in the task only if its caller has not had one for this. */
static int apply_verdict(const struct judge *j, struct error *err)
{
	struct container *c = j->c;
	struct task *task = j->task;
	bool demotes;

	/* Opened anew, as the porter's other children would share a lock on its fd. */
	container_take_over(c, open_directory(c->dir_fd, "."));
	if (container_reload(c, err) < 0 || scan_hook_decide(c, task, &demotes, err) < 0)
		return -1;
	bool confines = demotes || task->is_restricted;

	if (confines ? c->state.demoted || restriction_applies(c, task)
		     : task->scan.verdict == j->own_verdict)
		task->warning = NULL;
	int result = confines && task->warning ? confine_task(c, task, err) : 0;

	container_unlock(c);
	return result;
}

/* After EACCES, execvp() and the shells go on to the next directory of PATH, and may find the program again.
 */
static bool is_repeated(const struct judge *j, const char *reason)
{
	const char *text = arena_format(j->c->arena, "%u %s", j->start->call.pid, reason);
	_Atomic uint64_t *last = &j->court->memory->refusals[j->start->call.pid % REMEMBERED_REFUSALS];
	uint64_t mark;

	memcpy(&mark, hash_both("", 0, text, strlen(text)).bytes, sizeof(mark));
	return atomic_exchange(last, mark) == mark;
}

static void note_refusal(const struct judge *j, const struct finding *finding, const char *reason)
{
	struct arena *arena = j->c->arena;

	if (is_repeated(j, reason))
		return;
	record(j, "refused", reason, &(struct error){ 0 });
	tell(j, arena_format(arena, "scan:%s", finding ? finding->rule : "failure"),
	     arena_format(arena, "%s: %s", base_name(j->task->process->args.items[0]), reason), NULL);
}

static const char *decision_of(const struct judge *j)
{
	if (j->task->warning && j->task->is_restricted)
		return "restricted";
	return j->task->warning && j->c->state.demoted ? "demoted" : "allowed";
}

/* Says whether the start may go on. */
static bool decide(const struct judge *j)
{
	struct task *task = j->task;
	const struct scan_report whole = task->scan, counted = report_on_start(j->c->arena, &whole);
	struct error err;

	task->scan = counted;
	int result = counted.verdict < VERDICT_HIGH ? 0 : apply_verdict(j, &err);

	task->scan = whole;
	if (result < 0 || record(j, decision_of(j), task->warning, &err) < 0) {
		note_refusal(j, verdict_finding(&counted), err.text);
		return false;
	}
	if (task->warning)
		tell(j, NULL, notice_of_verdict(j->c, task),
		     same(decision_of(j), "allowed") ? NULL : task->warning);
	return true;
}

/* The interpreter has started, and waits on a pipe of ours. */
static void judge_input(const struct judge *j, struct feed *feed)
{
	scoped_fd int input_fd = feed_collect(feed, j->caller_pidfd);

	if (input_fd >= 0 && feed->text.length > 0) {
		await_turn(j);
		scan(j, input_fd);
	}
	if (input_fd >= 0 && decide(j))
		feed_pass_on(feed);
	else
		feed_refuse(feed);
}

static void judge_code(const struct judge *j)
{
	const struct start *start = j->start;
	struct scan_report *report = &j->task->scan;
	struct feed feed;

	scan(j, -1);
	if (report->reads_input && report_on_start(j->c->arena, report).verdict < VERDICT_BLOCKED &&
	    take_one_of(j, TURNS, FEEDS) && feed_interpose(&feed, start)) {
		held_call_let_through(start->listener, &start->call);
		judge_input(j, &feed);
		return;
	}
	scan_hook_forgo_input(j->c, j->task);
	if (decide(j))
		held_call_let_through(start->listener, &start->call);
	else
		held_call_answer(start->listener, &start->call, EACCES);
}

static void refuse_unread(const struct judge *j, int errnum)
{
	bool is_callers_fault = errnum == EFAULT || errnum == E2BIG;

	if (!is_callers_fault)
		tell(j, "scan:failure",
		     arena_format(
			     j->c->arena,
			     "a program was not started, as maisbx may not read its arguments (%s). On this host, set `scan_starts: false` in the policy.",
			     strerror(errnum)),
		     NULL);
	held_call_answer(j->start->listener, &j->start->call, is_callers_fault ? errnum : EACCES);
}

void judge_start(const struct court *court, struct task *task, const struct start *start)
{
	struct judge j = { court, court->container, task, start, task->scan.verdict };
	struct process process = { 0 };

	prctl(PR_SET_NAME, "maisbx-judge");
	task->process = &process;
	j.caller_pidfd = held_call_open_process(start->listener, &start->call);
	j.stderr_fd = held_call_copy_fd(start->listener, &start->call, STDERR_FILENO);
	if (j.caller_pidfd < 0)
		return;
	await_turn(&j);
	if (start_read_process(j.c->arena, start, &process) < 0)
		refuse_unread(&j, errno);
	else if (held_call_is_waiting(start->listener, &start->call))
		judge_code(&j);
}
