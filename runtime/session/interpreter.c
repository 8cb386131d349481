#include "session/interpreter.h"

#include <sys/file.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/embedded.h"
#include "base/file.h"
#include "base/log.h"
#include "session/background.h"
#include "session/command.h"

#define STATE_FILE "python.json"
#define TURN_FILE "python.lock"
#define SOCKET_FILE "python.sock"
#define LISTENING_FD 3
#define QUIT_TIMEOUT_MS 250
#define END_TIMEOUT_MS (10 * SECOND_MS)

EMBED(cells, "runtime/session/cells.py")

static const struct field state_fields[] = {
	REQUIRED(interpreter_state, "program", program, AS_STRING),
	REQUIRED(interpreter_state, "process", process, &process_id_schema),
	REQUIRED(interpreter_state, "caller", caller, &process_id_schema),
	REQUIRED(interpreter_state, "cgroup", cgroup, &cgroup_schema),
	FIELD(interpreter_state, "has_ended", has_ended, AS_BOOL),
	FIELD(interpreter_state, "wait_status", wait_status, AS_RANGE(int32_t, 0, UINT16_MAX)),
	FIELD(interpreter_state, "out_of_memory", out_of_memory, AS_STRING),
	{ 0 },
};
static const struct schema python_schema = OBJECT_SCHEMA(struct interpreter_state, state_fields, NULL);

void interpreter_close(struct interpreter *python)
{
	release_fd(&python->turn_fd);
	release_fd(&python->pidfd);
	release_fd(&python->caller_fd);
}

/* Each file here is made with the lock held, so that `close` leaves none behind. */
static int save(struct session_command *command, struct error *err)
{
	struct container *c = command->launch.container;
	const struct task *task = &command->launch.task;
	struct exit_status exit = task->outcome.exit;
	struct interpreter_state state = {
		task->process->args.items[0],
		task->id,
		.cgroup = task->own_cgroup,
		.has_ended = shell_status(exit) >= 0,
		.wait_status = exit.signal > 0 ? exit.signal : W_EXITCODE(exit.code & 0xff, 0),
		.out_of_memory = task->outcome.ending == ENDED_MEMORY ? task->outcome.message : NULL,
	};
	scoped_buffer struct buffer text = { 0 };

	if (process_identify(getpid(), &state.caller, err) < 0 || container_lock(c, err) < 0)
		return -1;
	schema_print(&python_schema, &state, &text);
	int result = replace_file(c->dir_fd, STATE_FILE, STATE_FILE ".new", 0600, text.data, text.length);

	if (result < 0)
		fail_errno(err, "save the interpreter's state");
	container_unlock(c);
	return result;
}

static int make_socket(struct container *c, struct error *err)
{
	if (container_lock(c, err) < 0)
		return -1;
	unlinkat(c->dir_fd, SOCKET_FILE, 0);
	scoped_fd int fd = bind_unix(container_socket_path(c, SOCKET_FILE), SOCK_SEQPACKET);

	if (fd < 0 || listen(fd, 1) < 0 || dup2(fd, LISTENING_FD) < 0)
		return fail_errno(err, "make a socket for the interpreter");
	container_unlock(c);
	return 0;
}

static void go_to_background(struct session_command *command)
{
	scoped_fd int program_fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	int *channel = command->context;
	struct error err;

	if (save(command, &err) < 0) {
		channel_send_error(*channel, &err);
		task_stop(command->launch.container, &command->launch.task, ENDED_ERROR, err.text);
		return;
	}
	close(LISTENING_FD);
	/* Between cells the session is idle, and nothing wakes. */
	session_let_go(command->session);
	command->launch.foreground.on_tick = NULL;
	background_go(channel, "maisbx-python");
	/* Python has yet to read its program. */
	dup2(program_fd, STDIN_FILENO);
}

static int run(const struct container *of_cell, const char *program, int channel, struct error *err)
{
	struct arena *arena = of_cell->arena;
	scoped_session struct session s = session_new(arena, of_cell->settings);
	scoped_session_command struct session_command command;
	struct command_request request = { strings_from(
		arena, (const char *[]){ program, "-", "maisbx-cells", NULL }) };

	session_command_begin(&command, &s);
	command.options.is_untimed = true;
	command.options.preserve_fds = 1;
	command.launch.task.has_our_input = true;
	command.on_start = go_to_background;
	command.context = &channel;
	if (session_attach(&s, of_cell->state.id, err) < 0 || make_socket(&s.container, err) < 0 ||
	    session_command_plan(&command, &request, err) < 0 || session_command_run(&command, err) < 0)
		return -1;
	return save(&command, err);
}

/* It begins afresh, with none of the cell's fds. */
static _Noreturn void caller_main(const struct container *of_cell, const char *program, int channel)
{
	struct error err;

	log_close();
	channel = fcntl(channel, F_DUPFD_CLOEXEC, LISTENING_FD + 1);
	/* The second only keeps the number free for the socket. */
	if (dup2(memory_file("cells.py", embedded_cells, strlen(embedded_cells)), STDIN_FILENO) < 0 ||
	    dup2(STDIN_FILENO, LISTENING_FD) < 0 || close_fds_except(LISTENING_FD + 1, &channel, 1) < 0)
		fail_errno(&err, "pass the interpreter its program");
	else if (run(of_cell, program, channel, &err) == 0)
		_exit(0);
	channel_send_error(channel, &err);
	_exit(1);
}

/* Leaves `program` NULL if there is no state. */
static int load(const struct container *c, struct interpreter *python, struct error *err)
{
	scoped_buffer struct buffer text = { 0 };
	struct interpreter_state *state = &python->state;

	*state = (struct interpreter_state){ 0 };
	release_fd(&python->pidfd);
	release_fd(&python->caller_fd);
	if (read_file(c->dir_fd, STATE_FILE, MIB, &text) < 0)
		return errno == ENOENT ? 0 : fail_errno(err, "read the interpreter's state");
	if (schema_parse(c->arena, &python_schema, text.data, text.length, state, err) < 0)
		return fail_while(err, STATE_FILE);
	return process_open(state->process, &python->pidfd, err) < 0
		       ? -1
		       : process_open(state->caller, &python->caller_fd, err);
}

static int start(const struct container *c, const char *program, struct interpreter *python,
		 struct error *err)
{
	int channel = -1, status;
	pid_t pid = background_fork(&channel, &status, err);

	if (pid == 0)
		caller_main(c, program, channel);
	if (pid > 0 && status != 0)
		fail(err, "its maisbx process was killed");
	return pid < 0 || status != 0 ? fail_while(err, "start the session's Python") : load(c, python, err);
}

struct exit_status interpreter_bury(const struct container *c, struct interpreter *python)
{
	struct error ignored;

	if (process_is_alive(python->pidfd))
		cgroup_signal(&python->state.cgroup, SIGKILL, &ignored);
	if (python->caller_fd >= 0)
		wait_readable(python->caller_fd, now_ms() + END_TIMEOUT_MS);
	load(c, python, &ignored);
	/* Its state stays, so that the next one is the same program. */
	unlinkat(c->dir_fd, SOCKET_FILE, 0);
	return python->state.has_ended ? exit_status_from_wait(python->state.wait_status) : EXIT_UNKNOWN;
}

static int take_turn(struct container *c, struct interpreter *python, struct error *err)
{
	if ((python->turn_fd = openat(c->dir_fd, TURN_FILE, O_RDONLY | O_CLOEXEC)) < 0) {
		if (container_lock(c, err) < 0)
			return -1;
		python->turn_fd = openat(c->dir_fd, TURN_FILE, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
		container_unlock(c);
	}
	return flock(python->turn_fd, LOCK_EX) < 0 ? fail_errno(err, "wait for the session's other cells")
						   : 0;
}

int interpreter_find(struct container *c, const char *program, bool restarts, struct interpreter *python,
		     struct error *err)
{
	if (take_turn(c, python, err) < 0 || load(c, python, err) < 0)
		return -1;
	const char *earlier = python->state.program;
	bool is_alive = process_is_alive(python->pidfd);

	if (is_alive && !restarts && program && !same(program, earlier))
		return fail(err, "the session's variables are in %s: add --restart to change to %s", earlier,
			    program);
	if (is_alive && !restarts)
		return 0;
	python->had_ended = !restarts && file_exists(c->dir_fd, SOCKET_FILE) && earlier;
	interpreter_dismiss(c);
	interpreter_bury(c, python);
	return start(c, program ? program : earlier ? earlier : DEFAULT_INTERPRETER, python, err);
}

int interpreter_connect(const struct container *c, struct error *err)
{
	int fd = connect_unix(container_socket_path(c, SOCKET_FILE), SOCK_SEQPACKET | SOCK_NONBLOCK);

	return fd < 0 ? fail_errno(err, "reach the session's Python") : fd;
}

void interpreter_dismiss(const struct container *c)
{
	struct error ignored;
	scoped_fd int fd = interpreter_connect(c, &ignored);

	if (fd >= 0 && send_with_fd(fd, "q", 1, -1) == 0)
		wait_readable(fd, now_ms() + QUIT_TIMEOUT_MS);
}
