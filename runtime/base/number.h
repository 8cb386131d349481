/* Numbers as people and the kernel write them. A parser returns false and leaves `value` alone. */
#pragma once

#include "base/memory.h"

#define KIB (UINT64_C(1) << 10)
#define MIB (UINT64_C(1) << 20)
#define GIB (UINT64_C(1) << 30)
#define SECOND_MS UINT64_C(1000)
#define MINUTE_MS (60 * SECOND_MS)
#define HOUR_MS (60 * MINUTE_MS)

/* Decimal digits and nothing else, but for the signed form's minus. */
bool parse_unsigned(const char *text, uint64_t *value);
bool parse_signed(const char *text, int64_t *value);

/* "512m", "1.5G", "64 MiB": powers of 1024, and bytes with no unit. */
bool parse_size(const char *text, uint64_t *bytes);
/* "500ms", "2s", "1.5min", "1h", "30d": seconds with no unit. */
bool parse_duration(const char *text, uint64_t *ms);
/* "0.5" gives 500. */
bool parse_thousandths(const char *text, uint64_t *value);

/* A kind of number that people write, with its range and a description for errors. */
struct quantity {
	bool (*parse)(const char *text, uint64_t *value);
	uint64_t least, most;
	const char *advice;
};

extern const struct quantity size_quantity, duration_quantity;

bool parse_quantity(const struct quantity *kind, const char *text, uint64_t *value);

/* A set of CPUs or memory nodes, laid out as the kernel's masks are. */
struct id_set {
	unsigned long bits[8192 / (8 * sizeof(long))];
};

/* "0-3,7" */
bool parse_id_set(const char *text, struct id_set *set);

const char *format_size(struct arena *arena, uint64_t bytes);
const char *format_duration(struct arena *arena, uint64_t ms);

/* The tighter of two limits, where 0 is no limit. */
static inline uint64_t tighter(uint64_t a, uint64_t b)
{
	return a == 0 || (b != 0 && b < a) ? b : a;
}
