/* The loopback address that stands for each allowed name inside the container. */
#pragma once

#include <pthread.h>

#include "base/memory.h"

/* A wildcard has no end of names. */
#define MAX_NAMES 4096

/* Start with `{ 0 }`. */
struct names {
	pthread_mutex_t lock;
	struct arena arena;
	struct strings known;
};

/* These two give 0 for a name that has no address, or no room for one. */
uint32_t names_find(struct names *names, const char *name);
uint32_t names_add(struct names *names, const char *name);
/* NULL for any other address. */
const char *names_at(struct names *names, uint32_t ipv4);
