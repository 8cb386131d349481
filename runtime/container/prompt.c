#include "container/prompt.h"

#include <sys/ioctl.h>
#include <sys/signalfd.h>

#include "container/config.h"
#include "container/control.h"
#include "container/notices.h"
#include "container/records.h"
#include "container/scan_hook.h"
#include "linux/terminal.h"
#include "policy/idle.h"

void prompt_plan(struct launch *l)
{
	const struct container *c = l->container;

	/* A secret that the level passes on could not be taken back when the input came. */
	l->holds_input = l->options->detach && confines_code(c) && !l->task.is_exec &&
			 l->task.secrets.kept.count == 0 &&
			 idleness_of(c->arena, l->task.process->args) == IDLE_AT_PROMPT;
}

int prompt_interpose_terminal(struct launch *l, int *master_fd, struct error *err)
{
	l->prompt_fd = take_fd(master_fd);
	return (*master_fd = terminal_open_raw(l->prompt_fd, err)) < 0 ? -1 : 0;
}

int prompt_take_terminal(struct launch *l, int *resize_fd, struct error *err)
{
	sigset_t resizing;

	sigemptyset(&resizing);
	sigaddset(&resizing, SIGWINCH);
	if (dup2(l->task.caller_fd, STDIN_FILENO) < 0 || dup2(l->task.caller_fd, STDOUT_FILENO) < 0 ||
	    ioctl(STDIN_FILENO, TIOCSCTTY, 0) < 0 || (*resize_fd = signalfd(-1, &resizing, SFD_CLOEXEC)) < 0)
		return fail_errno(err, "take the engine's terminal");
	return streams_adopt_terminal(&l->streams, take_fd(&l->prompt_fd), err);
}

static int apply_verdict(struct container *c, struct task *task, struct error *err)
{
	bool demote;

	task->scan = (struct scan_report){ .verdict = VERDICT_UNSCANNED };
	*list_add(c->arena, &task->scan.skipped) =
		"what is typed at a prompt cannot be scanned: run a file, or use exec";
	if (container_lock(c, err) < 0 || config_restore(c, err) < 0 ||
	    scan_hook_decide(c, task, &demote, err) < 0)
		return -1;
	return demote && !c->state.demoted ? container_demote(c, err) : 0;
}

bool prompt_judge_input(struct launch *l)
{
	struct container *c = l->container;
	struct json *details = json_new(c->arena, JSON_OBJECT);
	struct error err;
	bool may_pass = apply_verdict(c, &l->task, &err) == 0;

	container_unlock(c);
	json_add_string(details, "run", l->task.run);
	json_add_string(details, "decision", may_pass ? "allowed" : "refused");
	json_add_string(details, "trust", c->level.name);
	record_event(c, "input", details);
	if (!may_pass)
		task_stop(c, &l->task, ENDED_BLOCKED, err.text);
	else
		notices_add_verdict(c, &l->task);
	return may_pass;
}
