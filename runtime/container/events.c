#include "container/events.h"

#include "audit/event.h"
#include "base/log.h"

void record_event(struct container *c, const char *event, struct json *details)
{
	scoped_arena struct arena arena = { 0 };
	struct error err;

	if (is_recorded(c) &&
	    audit_note(container_log(c), event_new(&arena, event, c->state.id, details), &err) < 0)
		log_warning("the %s event was not recorded: %s", event, err.text);
}

void record_kill(struct container *c, int signal, bool all)
{
	struct json *details = json_new(c->arena, JSON_OBJECT);

	json_add_known(details, "signal", signal);
	json_add_bool(details, "all", all);
	record_event(c, "kill", details);
}

void record_update(struct container *c, struct json *resources)
{
	struct json *details = json_new(c->arena, JSON_OBJECT);

	json_attach(details, "resources", resources ? resources : json_new(c->arena, JSON_OBJECT));
	record_event(c, "update", details);
}

void record_delete(struct container *c, bool force)
{
	struct json *details = json_new(c->arena, JSON_OBJECT);

	json_add_bool(details, "force", force);
	/* `delete --force` also succeeds where there was no container. */
	if (c->audit.path)
		record_event(c, "delete", details);
}
