/* How `sandbox` and the commands of a session print a result. */
#pragma once

#include "base/json.h"
#include "cli/options.h"

/* It comes first in a command's values. */
struct result_form {
	bool as_json, as_events;
};

// clang-format off
#define RESULT_FORM_OPTIONS \
	{ "json", NULL, NULL, set_switch, offsetof(struct result_form, as_json), \
	  "print one JSON object with the output and the outcome" }, \
	{ "events", NULL, NULL, set_switch, offsetof(struct result_form, as_events), \
	  "print JSON Lines: the output as it comes, then that object" }
// clang-format on

static inline bool is_for_person(const struct result_form *form)
{
	return !form->as_json && !form->as_events;
}

int check_form(const struct result_form *form, struct error *err);
/* As JSON or as an event. Returns `status`, unless that fails. */
int print_result(const struct result_form *form, struct json *result, int status);
