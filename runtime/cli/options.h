/* Command-line flags, by tables. The syntax is runc's: one dash or two, and a value after a space or "=". */
#pragma once

#include "base/text.h"

struct option;

struct option_value {
	struct arena *arena;
	const struct option *option;
	const char *text;
	void *slot;
};

typedef int option_setter(const struct option_value *value, struct error *err);

/* A table ends with `{ 0 }`. */
struct option {
	const char *name, *short_name;
	const char *placeholder; /* NULL for a switch */
	option_setter *set;
	size_t offset;
	const char *help;
	const void *detail; /* for the setter */
};

/* Into a bool, a string, a list of strings and a uint32_t. `set_word` takes its vocabulary from `detail`. */
option_setter set_switch, set_text, add_text, set_count, set_word;
/* Into a uint64_t. `detail` is the `struct quantity`. */
option_setter set_quantity;

struct option_group {
	const struct option *options;
	void *values;
};

struct command_line {
	struct strings operands;
	bool wants_help;
	bool has_separator; /* "--" came before any operand */
};

/* Goes on after an error, so that flags about how to report it still count. */
int options_parse(struct arena *arena, char *const *args, const struct option_group *groups,
		  size_t group_count, bool ends_at_operand, struct command_line *line, struct error *err);
void options_print(const struct option *options);
