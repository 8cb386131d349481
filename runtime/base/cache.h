/*
 * Results that are slow to compute, kept in a directory that only we can write.
 * The key picks one of a fixed number of slots, each of which keeps its latest values, so the cache is
 * bounded. It is only ever a shortcut: any failure reads as a miss.
 */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

/* A larger value is not kept. */
#define CACHE_MAX_BYTES (256 * KIB)

struct cache_entry {
	int dir_fd; /* -1 for no cache */
	const char *kind;
	struct buffer key;
};

void cache_entry_free(struct cache_entry *entry);
#define scoped_cache_entry __attribute__((cleanup(cache_entry_free)))

/* The key starts with this program's build id, so an upgrade never reads an older result. */
struct cache_entry cache_entry(int dir_fd, const char *kind);
void cache_key_add(struct cache_entry *entry, const void *data, size_t length);
void cache_key_add_text(struct cache_entry *entry, const char *text);
void cache_key_add_number(struct cache_entry *entry, uint64_t number);

bool cache_load(const struct cache_entry *entry, struct buffer *value);
void cache_store(const struct cache_entry *entry, const void *value, size_t length);
