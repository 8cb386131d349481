#include "container/foreground.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/syscalls.h"
#include "container/notify.h"
#include "container/relay.h"
#include "container/supervisor.h"

/* How long a task that was stopped may keep us: for a reader of its output, and for its processes to end. */
#define GRACE_MS SECOND_MS

enum {
	EVENT_EXIT = STREAM_EVENTS,
	EVENT_SIGNAL,
	EVENT_SUPERVISOR,
	EVENT_NOTIFY,
	EVENTS
};

/* We are their subreaper. The task's own status is left for its pidfd. */
static void reap_orphans(const struct task *task)
{
	for (;;) {
		siginfo_t info = { 0 };

		if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid == 0 ||
		    (uint32_t)info.si_pid == task->id.pid)
			return;
		waitpid(info.si_pid, NULL, 0);
	}
}

static bool is_interrupt(int signal)
{
	return signal == SIGINT || signal == SIGTERM;
}

/* An exec has no process 1 of its own, whose end would be the end of all that it started. */
static bool has_own_tree(const struct task *task)
{
	return task->own_cgroup.dirs.count > 0;
}

static void pass_on(const struct task *task, int signal)
{
	struct error ignored;

	if (!has_own_tree(task) || !(is_interrupt(signal) || signal == SIGHUP) ||
	    cgroup_signal(&task->own_cgroup, signal, &ignored) < 0)
		sys_pidfd_send_signal(task->pidfd, signal);
}

static void end_tree(const struct task *task)
{
	struct error ignored;

	if (has_own_tree(task) && cgroup_signal(&task->own_cgroup, SIGKILL, &ignored) == 0)
		cgroup_remove(&task->own_cgroup, now_ms() + GRACE_MS, &ignored);
}

static void handle_signal(struct launch *l, unsigned *interrupts)
{
	struct signalfd_siginfo info;

	if (read(l->signal_fd, &info, sizeof(info)) != sizeof(info))
		return;
	int signal = (int)info.ssi_signo;

	*interrupts += is_interrupt(signal);
	if (signal == SIGCHLD)
		reap_orphans(&l->task);
	else if (signal == SIGWINCH && l->streams.is_terminal)
		streams_follow_resize(&l->streams);
	else if ((dies_with_caller(l->container) || has_own_tree(&l->task)) && is_interrupt(signal) &&
		 *interrupts > 1)
		task_stop(l->container, &l->task, ENDED_SIGNAL, "stopped at the second interrupt");
	/* A SIGPIPE comes from our own copying. */
	else if (signal != SIGPIPE)
		pass_on(&l->task, signal);
	/* The shell waits for us to stop too. The deadline runs on, and SIGCONT is passed on. */
	if (signal == SIGTSTP && dies_with_caller(l->container))
		kill(getpid(), SIGSTOP);
}

/* Returns whether we were asked to end it. */
static bool copy_until_exit(struct launch *l)
{
	struct container *c = l->container;
	unsigned interrupts = 0;
	uint64_t next_tick = l->task.on_tick ? now_ms() + SECOND_MS : NO_DEADLINE;
	bool stopped = false;

	for (;;) {
		struct pollfd events[EVENTS] = {
			[EVENT_EXIT] = { .fd = l->task.pidfd, .events = POLLIN },
			[EVENT_SIGNAL] = { .fd = l->signal_fd, .events = POLLIN },
			[EVENT_NOTIFY] = { .fd = l->notify_fd, .events = POLLIN },
			[EVENT_SUPERVISOR] = { .fd = stopped ? -1 : l->task.supervisor_fd, .events = POLLIN },
		};

		streams_watch(&l->streams, events);
		poll(events, EVENTS, poll_timeout(next_tick));
		if (events[EVENT_EXIT].revents)
			return interrupts > 0;
		if (l->task.on_tick && now_ms() >= next_tick) {
			l->task.on_tick(c, &l->task);
			next_tick = now_ms() + SECOND_MS;
		}
		streams_copy(&l->streams, events);
		if (events[EVENT_NOTIFY].revents)
			notify_relay(&l->notify_fd, getpid());
		if (events[EVENT_SIGNAL].revents)
			handle_signal(l, &interrupts);
		if (events[EVENT_SUPERVISOR].revents) {
			task_stop(c, &l->task, ENDED_ERROR, SUPERVISOR_KILLED);
			stopped = true;
		} else if (!stopped) {
			stopped = relay_stop_at_limit(l);
		}
	}
}

/* A reaper's own exit code cannot tell a signal from an exit with 128 plus its number. */
static struct exit_status collect_status(const struct launch *l)
{
	struct exit_status exit = process_reap(l->task.pidfd);
	struct error ignored;
	int32_t wait_status;

	if (l->container->state.first == FIRST_IS_REAPER && wait_readable(l->channel, 0) &&
	    channel_expect(l->channel, MSG_EXITED, &wait_status, NULL, &ignored) == 0)
		return exit_status_from_wait(wait_status);
	return exit;
}

void foreground_hold_mounts(struct launch *l)
{
	l->mounts_fd = open(arena_format(l->container->arena, "/proc/%u/ns/mnt", l->task.id.pid),
			    O_RDONLY | O_CLOEXEC);
	if (l->task.on_tick)
		l->task.on_tick(l->container, &l->task);
}

static void *release_mounts(void *fd)
{
	release_fd(fd);
	return NULL;
}

/* task_stop() leaves its reason there. */
static bool was_stopped(const struct task *task)
{
	struct stat info;

	return fstat(task->pending_fd, &info) == 0 && info.st_size > 0;
}

int foreground_attend(struct launch *l, struct error *err)
{
	relay_set_filters(l);
	if (copy_until_exit(l))
		end_tree(&l->task);
	/* Whoever stopped it waits for us. A program that ended by itself loses none of its output. */
	if (was_stopped(&l->task) && !streams_overflowed(&l->streams))
		l->streams.drain_deadline = now_ms() + GRACE_MS;
	if (l->mounts_fd >= 0)
		meanwhile_start(&l->unmounting, release_mounts, &l->mounts_fd);

	struct exit_status exit = collect_status(l);
	/* Only with a limit can the rest of the output change the outcome. Else a stalled reader must not
	 * delay it. */
	bool drains_first = l->streams.output_limit;

	if (drains_first) {
		streams_drain(&l->streams);
		relay_stop_at_limit(l);
	}
	streams_read_last_words(&l->streams);
	task_conclude(l->container, &l->task, exit, !l->task.is_exec);
	task_remove_cgroup(&l->task);
	if (!drains_first)
		streams_drain(&l->streams);
	streams_close(&l->streams);
	errno = l->streams.write_error;
	return errno ? fail_errno(err, "pass on the process's output") : 0;
}
