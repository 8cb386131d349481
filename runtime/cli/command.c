#include "cli/command.h"

#include <unistd.h>

#include "base/log.h"
#include "container/config.h"
#include "container/status.h"
#include "task/notices.h"

#define EXIT_TIMEOUT 124

const struct word format_words[] = { { "table", FORMAT_TABLE }, { "json", FORMAT_JSON }, { 0 } };

int print_json(const struct json *node, enum json_layout layout, struct error *err)
{
	return json_write(STDOUT_FILENO, node, layout) < 0 ? fail_output(err) : 0;
}

int print_json_list(const struct json *list, struct error *err)
{
	return print_json(list->first ? list : json_new(list->arena, JSON_NULL), JSON_ONE_LINE, err);
}

int with_container(const struct invocation *call, int (*act)(struct container *c, struct error *err),
		   struct error *err)
{
	scoped_container struct container c = container_new(call->arena, &call->settings);

	return container_open(&c, id_operand(call), err) < 0 ? -1 : act(&c, err);
}

int describe_container(struct container *c, const char *owner, struct json **node, struct error *err)
{
	/* Until its first process is recorded, a container may have no saved config. */
	if (config_restore(c, err) < 0 && c->state.init.pid != 0)
		return -1;
	*node = container_describe(c, container_status(c), (pid_t)c->state.init.pid);
	json_add_string(*node, "rootfs", c->state.rootfs);
	json_add_string(*node, "created", c->state.created);
	json_add_string(*node, "owner", owner);
	return 0;
}

int exit_status_of(const struct task *task)
{
	const struct outcome *outcome = &task->outcome;

	return outcome->ending == ENDED_TIMEOUT ? EXIT_TIMEOUT : shell_status(outcome->exit);
}

int settle_status(struct task *task, const struct error *failure)
{
	static const int status_for_error[] = {
		[ERROR_RUNTIME] = EXIT_OWN_FAILURE, [ERROR_REFUSED] = EXIT_REFUSED,
		[ERROR_NOT_EXECUTABLE] = 126,	    [ERROR_NOT_FOUND] = 127,
		[ERROR_OUTPUT] = EXIT_OWN_FAILURE,
	};

	if (!failure)
		return task->outcome.ending == ENDED_ERROR ? EXIT_OWN_FAILURE : exit_status_of(task);
	if (task->outcome.ending != ENDED_BLOCKED) {
		task->outcome.ending = ENDED_ERROR;
		task->outcome.message = failure->text;
	}
	return status_for_error[failure->kind];
}

int finish_foreground(struct launch *l)
{
	notices_tell(l->container, &l->task);
	if (is_sandbox(&l->container->level) && l->task.caller_fd < 0 && l->task.outcome.message)
		tell_user("%s", l->task.outcome.message);
	if (is_sandbox(&l->container->level) && l->task.unrecorded)
		tell_user("%s", l->task.unrecorded);
	return exit_status_of(&l->task);
}
