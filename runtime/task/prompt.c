#include "task/prompt.h"

#include <sys/ioctl.h>
#include <sys/signalfd.h>

#include "container/config.h"
#include "container/events.h"
#include "linux/terminal.h"
#include "network/closed.h"
#include "task/notices.h"

int prompt_interpose_terminal(struct task *task, int *master_fd, struct error *err)
{
	task->streams.prompt_fd = take_fd(master_fd);
	return (*master_fd = terminal_open_raw(task->streams.prompt_fd, err)) < 0 ? -1 : 0;
}

int prompt_take_terminal(struct task *task, int *resize_fd, struct error *err)
{
	sigset_t resizing;

	sigemptyset(&resizing);
	sigaddset(&resizing, SIGWINCH);
	if (dup2(task->caller_fd, STDIN_FILENO) < 0 || dup2(task->caller_fd, STDOUT_FILENO) < 0 ||
	    ioctl(STDIN_FILENO, TIOCSCTTY, 0) < 0 || (*resize_fd = signalfd(-1, &resizing, SFD_CLOEXEC)) < 0)
		return fail_errno(err, "take the engine's terminal");
	return streams_adopt_terminal(&task->streams, take_fd(&task->streams.prompt_fd), err);
}

static int apply_verdict(struct container *c, struct task *task, struct error *err)
{
	task->scan = (struct scan_report){ .verdict = VERDICT_UNSCANNED };
	*list_add(c->arena, &task->scan.skipped) =
		"what is typed at a prompt cannot be scanned: run a file, or use exec";
	if (container_lock(c, err) < 0 || config_restore(c, err) < 0 ||
	    task->act_on_verdict(c, task, err) < 0)
		return -1;
	return closed_network_check(c, err);
}

bool prompt_judge_input(struct container *c, struct task *task)
{
	struct json *details = json_new(c->arena, JSON_OBJECT);
	struct error err;
	bool may_pass = apply_verdict(c, task, &err) == 0;

	container_unlock(c);
	json_add_string(details, "run", task->run);
	json_add_string(details, "decision", may_pass ? "allowed" : "refused");
	json_add_string(details, "trust", c->level.name);
	record_event(c, "input", details);
	if (!may_pass)
		task_stop(c, task, ENDED_BLOCKED, err.text);
	else
		notices_add_verdict(c, task);
	return may_pass;
}
