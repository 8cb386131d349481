#include "container/foreground.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/syscalls.h"
#include "container/notify.h"
#include "container/reaper.h"
#include "container/relay.h"
#include "container/supervisor.h"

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

static void handle_signal(struct launch *l, unsigned *interrupts)
{
	struct signalfd_siginfo info;

	if (read(l->signal_fd, &info, sizeof(info)) != sizeof(info))
		return;
	int signal = (int)info.ssi_signo;

	if (signal == SIGCHLD)
		reap_orphans(&l->task);
	else if (signal == SIGWINCH && l->streams.is_terminal)
		streams_follow_resize(&l->streams);
	else if (l->container->is_disposable && (signal == SIGINT || signal == SIGTERM) && ++*interrupts > 1)
		task_stop(l->container, &l->task, ENDED_SIGNAL, "stopped at the second interrupt");
	/* A SIGPIPE comes from our own copying. */
	else if (signal != SIGPIPE)
		sys_pidfd_send_signal(l->task.pidfd, signal);
	/* The shell waits for us to stop too. The deadline runs on, and SIGCONT is passed on. */
	if (signal == SIGTSTP && l->container->is_disposable)
		kill(getpid(), SIGSTOP);
}

static void copy_until_exit(struct launch *l)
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
			return;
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

	if (has_reaper(l->container) && wait_readable(l->channel, 0) &&
	    channel_expect(l->channel, MSG_EXITED, &wait_status, NULL, &ignored) == 0)
		return exit_status_from_wait(wait_status);
	return exit;
}

void foreground_hold_mounts(struct launch *l)
{
	l->mounts_fd = open(arena_format(l->container->arena, "/proc/%u/ns/mnt", l->task.id.pid),
			    O_RDONLY | O_CLOEXEC);
}

static void *release_mounts(void *fd)
{
	release_fd(fd);
	return NULL;
}

int foreground_attend(struct launch *l, struct error *err)
{
	relay_set_filters(l);
	copy_until_exit(l);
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
	task_conclude(l->container, &l->task, exit);
	if (!drains_first)
		streams_drain(&l->streams);
	streams_close(&l->streams);
	errno = l->streams.write_error;
	return errno ? fail_errno(err, "pass on the process's output") : 0;
}
