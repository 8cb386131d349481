#include "cli/options.h"

#include <stdio.h>

#include "base/number.h"

int set_switch(const struct option_value *value, struct error *err)
{
	static const struct word words[] = {
		{ "true", true }, { "1", true }, { "false", false }, { "0", false }, { 0 }
	};
	const struct word *word = word_find(words, value->text);

	if (!word)
		return fail(err, "choose true or false");
	*(bool *)value->slot = word->value;
	return 0;
}

int set_text(const struct option_value *value, struct error *err)
{
	*(const char **)value->slot = value->text;
	return 0;
}

int add_text(const struct option_value *value, struct error *err)
{
	*list_add(value->arena, (struct strings *)value->slot) = value->text;
	return 0;
}

int set_count(const struct option_value *value, struct error *err)
{
	uint64_t count;

	if (!parse_unsigned(value->text, &count) || count > INT32_MAX)
		return fail(err, "give a whole number from 0 to %d", INT32_MAX);
	*(uint32_t *)value->slot = (uint32_t)count;
	return 0;
}

int set_quantity(const struct option_value *value, struct error *err)
{
	const struct quantity *kind = value->option->detail;

	return parse_quantity(kind, value->text, value->slot) ? 0 : fail(err, "give %s", kind->advice);
}

int set_word(const struct option_value *value, struct error *err)
{
	const struct word *word = word_find(value->option->detail, value->text);

	if (!word)
		return fail(err, "choose from %s", value->option->placeholder);
	*(uint32_t *)value->slot = (uint32_t)word->value;
	return 0;
}

struct parser {
	struct arena *arena;
	char *const *args;
	const struct option_group *groups;
	size_t group_count;
};

static bool find_option(const struct parser *p, const char *name, struct option_value *value)
{
	for (const struct option_group *group = p->groups; group < p->groups + p->group_count; group++) {
		for (const struct option *option = group->options; option && option->name; option++) {
			if (same(option->name, name) || same(option->short_name, name)) {
				value->option = option;
				value->slot = (char *)group->values + option->offset;
				return true;
			}
		}
	}
	return false;
}

static int parse_flag(struct parser *p, const char *arg, struct command_line *line, struct error *err)
{
	const char *bare = arg + (arg[1] == '-' ? 2 : 1), *equals = strchr(bare, '=');
	const char *name = text_before(p->arena, bare, "=");
	const char *flag = text_before(p->arena, arg, "=");
	struct option_value value = { .arena = p->arena, .text = equals ? equals + 1 : "true" };

	if (same(name, "help") || same(name, "h")) {
		line->wants_help = true;
		return 0;
	}
	if (!find_option(p, name, &value))
		return fail(err, "flag provided but not defined: %s", flag);
	if (value.option->placeholder && !equals) {
		if (!*p->args)
			return fail(err, "flag needs an argument: %s", flag);
		value.text = *p->args++;
	}
	return value.option->set(&value, err) < 0
		       ? fail_while(err, "invalid value \"%s\" for flag %s", value.text, flag)
		       : 0;
}

int options_parse(struct arena *arena, char *const *args, const struct option_group *groups,
		  size_t group_count, bool ends_at_operand, struct command_line *line, struct error *err)
{
	struct parser p = { arena, args, groups, group_count };
	struct error later;
	bool ended = false;
	int result = 0;

	while (*p.args) {
		const char *arg = *p.args++;

		if (ended || arg[0] != '-' || same(arg, "-")) {
			*list_add(arena, &line->operands) = arg;
			ended |= ends_at_operand;
		} else if (same(arg, "--")) {
			line->has_separator = line->operands.count == 0;
			ended = true;
		} else if (parse_flag(&p, arg, line, result < 0 ? &later : err) < 0) {
			result = -1;
		}
	}
	return result;
}

void options_print(const struct option *options)
{
	for (const struct option *option = options; option && option->name; option++) {
		scoped_mem char *flag =
			xformat("%s%s%s--%s %s", option->short_name ? "-" : "",
				option->short_name ? option->short_name : "", option->short_name ? ", " : "",
				option->name, option->placeholder ? option->placeholder : "");

		printf("  %-29s  %s\n", flag, option->help);
	}
}
