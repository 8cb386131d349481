#pragma once

#include <stddef.h>
#include <stdint.h>

/* FNV-1a, for tables. Anyone can make two texts collide. */
static inline uint32_t quick_hash(const char *text, size_t length)
{
	uint32_t hash = 2166136261U;

	for (size_t i = 0; i < length; i++)
		hash = (hash ^ (unsigned char)text[i]) * 16777619U;
	return hash;
}
