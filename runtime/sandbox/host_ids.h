/* The host's ids for a sandbox that root starts: a range that no account and no other live sandbox has. */
#pragma once

#include "base/text.h"

#define IDS_PER_SANDBOX 65536U
/* Above what useradd and systemd hand out, and below 2^31, where some programs lose count. */
#define FIRST_HOST_ID 0x70000000U
#define HOST_ID_RANGES 4000U

/* The range is ours for as long as the fd that this returns is open. */
int host_ids_claim(struct arena *arena, uint32_t *first, struct error *err);

/* Marks the ranges that a file's lines touch: those of passwd or group, or else of subuid or subgid. */
void host_ids_mark(const char *text, bool holds_ranges, bool taken[HOST_ID_RANGES]);
/* Whether this nsswitch.conf finds accounts anywhere but in those files. */
bool host_ids_have_directory(struct arena *arena, const char *text);
