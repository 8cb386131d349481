#include "cli/result_form.h"

#include "base/log.h"
#include "cli/command.h"
#include "session/events.h"

int check_form(const struct result_form *form, struct error *err)
{
	return form->as_json && form->as_events ? fail(err, "give --json or --events, not both") : 0;
}

int print_result(const struct result_form *form, struct json *result, int status)
{
	struct error err;

	if (print_json(form->as_events ? event_named("result", result) : result, JSON_ONE_LINE, &err) == 0)
		return status;
	log_error(err.text);
	return EXIT_OWN_FAILURE;
}
