/* Bringing a running sandbox's view of its project back to the host's files. */
#pragma once

#include "container/container.h"
#include "store/store.h"

/* Drops every change. The store is locked. */
int discard_changes(const struct container *c, struct store *store, struct error *err);
/* The overlay remembers each name that it has looked up. This makes it look again, at those not in use. */
int refresh_view(const struct container *c, const char *project, struct error *err);
