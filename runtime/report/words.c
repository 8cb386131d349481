#include "report/words.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/utf8.h"

void say(const char *format, ...)
{
	scoped_arena struct arena arena = { 0 };
	va_list args;

	va_start(args, format);
	scoped_mem char *line = xvformat(format, args);

	va_end(args);
	puts(printable(&arena, line));
}

static const char *as_text(const struct json *node)
{
	struct strings items = { 0 };

	if (!node || node->text)
		return node && !is_empty(node->text) ? node->text : NULL;
	json_for_each(item, node) {
		const char *text = as_text(item);

		if (text || item->kind == JSON_STRING)
			*list_add(node->arena, &items) =
				arena_format(node->arena, "%s%s%s", item->key ? item->key : "",
					     item->key ? "=" : "", text ? text : "");
	}
	return items.count > 0 ? join(node->arena, items, ", ") : NULL;
}

const char *text_of(const struct json *object, const char *key)
{
	return as_text(json_get(object, key));
}

uint64_t number_of(const struct json *object, const char *key)
{
	uint64_t number = 0;

	json_get_unsigned(object, key, &number);
	return number;
}

const char *time_of(const struct json *object, const char *key)
{
	const char *time = json_get_string(object, key);

	return time ? arena_format(object->arena, "%.19sZ", time) : NULL;
}

/* `units` go from the smallest to the largest. */
static const char *rough(struct arena *arena, uint64_t number, const struct word *units)
{
	while (units[1].name && number >= units[1].value)
		units++;
	if (number % units->value == 0 || number / units->value >= 100)
		return arena_format(arena, "%" PRIu64 " %s", number / units->value, units->name);
	return arena_format(arena, "%.1f %s", (double)number / (double)units->value, units->name);
}

const char *rough_duration(struct arena *arena, uint64_t ms)
{
	static const struct word units[] = {
		{ "ms", 1 }, { "s", SECOND_MS }, { "min", MINUTE_MS }, { "h", HOUR_MS }, { 0 }
	};

	return rough(arena, ms, units);
}

const char *rough_size(struct arena *arena, uint64_t bytes)
{
	static const struct word units[] = {
		{ "B", 1 }, { "KiB", KIB }, { "MiB", MIB }, { "GiB", GIB }, { 0 }
	};

	return rough(arena, bytes, units);
}
