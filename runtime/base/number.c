#include "base/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

#include "base/text.h"

/* A value is printed in the first unit that divides it. */
// clang-format off
static const struct word size_units[] = {
	{ "TiB", GIB << 10 }, { "t", GIB << 10 }, { "tb", GIB << 10 }, { "ti", GIB << 10 },
	{ "GiB", GIB }, { "g", GIB }, { "gb", GIB }, { "gi", GIB },
	{ "MiB", MIB }, { "m", MIB }, { "mb", MIB }, { "mi", MIB },
	{ "KiB", KIB }, { "k", KIB }, { "kb", KIB }, { "ki", KIB },
	{ "bytes", 1 }, { "b", 1 }, { "", 1 },
	{ 0 },
};
static const struct word duration_units[] = {
	{ "h", HOUR_MS }, { "min", MINUTE_MS }, { "m", MINUTE_MS },
	{ "s", SECOND_MS }, { "sec", SECOND_MS }, { "", SECOND_MS }, { "ms", 1 },
	{ "d", 24 * HOUR_MS },
	{ 0 },
};
// clang-format on

/* Returns what follows the digits, or NULL when there are none or too many. */
static const char *take_digits(const char *text, uint64_t *value)
{
	if (!isdigit((unsigned char)*text))
		return NULL;
	for (*value = 0; isdigit((unsigned char)*text); text++)
		if (__builtin_mul_overflow(*value, 10, value) ||
		    __builtin_add_overflow(*value, *text - '0', value))
			return NULL;
	return text;
}

bool parse_unsigned(const char *text, uint64_t *value)
{
	uint64_t parsed = 0;

	if (!same(take_digits(text, &parsed), ""))
		return false;
	*value = parsed;
	return true;
}

bool parse_signed(const char *text, int64_t *value)
{
	bool negative = *text == '-';
	uint64_t magnitude;

	if (!parse_unsigned(text + negative, &magnitude) || magnitude > (uint64_t)INT64_MAX + negative)
		return false;
	*value = (int64_t)(negative ? 0 - magnitude : magnitude);
	return true;
}

static bool parse_with_unit(const char *text, const struct word *units, uint64_t *value)
{
	uint64_t whole = 0, fraction = 0, denominator = 1, total;

	if (*text != '.' && !(text = take_digits(text, &whole)))
		return false;
	if (*text == '.') {
		const char *end = take_digits(++text, &fraction);

		if (!end || end - text > 6)
			return false;
		for (; text < end; text++)
			denominator *= 10;
	}
	text += *text == ' ';
	while (units->name && strcasecmp(units->name, text) != 0)
		units++;
	if (!units->name || __builtin_mul_overflow(whole, units->value, &total) ||
	    __builtin_add_overflow(total, fraction * units->value / denominator, &total) || total > INT64_MAX)
		return false;
	*value = total;
	return true;
}

bool parse_size(const char *text, uint64_t *bytes)
{
	return parse_with_unit(text, size_units, bytes);
}

bool parse_duration(const char *text, uint64_t *ms)
{
	return parse_with_unit(text, duration_units, ms);
}

bool parse_thousandths(const char *text, uint64_t *value)
{
	return parse_with_unit(text, (const struct word[]){ { "", 1000 }, { 0 } }, value);
}

const struct quantity size_quantity = { parse_size, 1, GIB << 20, "a size such as 64k, 512m or 2g" };
const struct quantity duration_quantity = { parse_duration, 1, HOUR_MS * 24 * 365,
					    "a time such as 500ms, 2s or 5min, up to a year" };

bool parse_quantity(const struct quantity *kind, const char *text, uint64_t *value)
{
	uint64_t parsed;

	if (!kind->parse(text, &parsed) || parsed < kind->least || parsed > kind->most)
		return false;
	*value = parsed;
	return true;
}

bool parse_id_set(const char *text, struct id_set *set)
{
	const size_t word_bits = 8 * sizeof(long);
	struct id_set parsed = { 0 };

	do {
		uint64_t first = 0;

		text = take_digits(text + strspn(text, " "), &first);
		uint64_t last = first;

		if (text && *text == '-')
			text = take_digits(text + 1, &last);
		if (!text || (*text && *text != ',') || last < first || last >= 8 * sizeof(parsed.bits))
			return false;
		for (uint64_t id = first; id <= last; id++)
			parsed.bits[id / word_bits] |= 1UL << id % word_bits;
	} while (*text++);
	*set = parsed;
	return true;
}

static const char *format_with_unit(struct arena *arena, uint64_t value, const struct word *unit)
{
	while (value % unit->value != 0)
		unit++;
	return arena_format(arena, "%" PRIu64 " %s", value / unit->value, unit->name);
}

const char *format_size(struct arena *arena, uint64_t bytes)
{
	return format_with_unit(arena, bytes, size_units);
}

const char *format_duration(struct arena *arena, uint64_t ms)
{
	return format_with_unit(arena, ms, duration_units);
}
