/* The allow-list: its entries, and what they let through. No side effects. */
#pragma once

#include "policy/endpoint.h"

/* A host that starts with "*." stands for every name below the rest. No port means 80 and 443. */
struct allow_list LIST(struct endpoint);

/* `pip` and `npm`, which stand for the hosts in those clients' settings. */
bool allow_is_preset(const char *entry);
/* Whether the operator's entry is a preset or well formed. The error does not repeat the entry. */
int allow_check(const char *entry, struct error *err);
/* An entry that is not a preset. */
int allow_parse(struct arena *arena, const char *entry, struct endpoint *rule, struct error *err);

/* Whether a connection may be made. Port 0 asks whether one may on any port. */
bool allow_permits(struct allow_list list, struct endpoint wanted);
/* Whether an allowed name may lead here: the address is public, or is itself on the list. */
bool allow_permits_address(struct allow_list list, const struct in6_addr *address, uint16_t port);
/* The shortest entry that would permit `wanted`. */
const char *allow_entry_for(struct arena *arena, struct endpoint wanted);
