#include "egress/names.h"

#include "network/protocol.h"

uint32_t names_find(struct names *names, const char *name)
{
	uint32_t ipv4 = 0;

	pthread_mutex_lock(&names->lock);
	for_each(known, names->known)
		if (same(*known, name))
			ipv4 = FIRST_NAME_ADDRESS + (uint32_t)(known - names->known.items);
	pthread_mutex_unlock(&names->lock);
	return ipv4;
}

uint32_t names_add(struct names *names, const char *name)
{
	pthread_mutex_lock(&names->lock);
	if (names->known.count < MAX_NAMES)
		*list_add(&names->arena, &names->known) = arena_format(&names->arena, "%s", name);
	pthread_mutex_unlock(&names->lock);
	return names_find(names, name);
}

const char *names_at(struct names *names, uint32_t ipv4)
{
	uint32_t index = ipv4 - FIRST_NAME_ADDRESS;

	pthread_mutex_lock(&names->lock);
	const char *name = index < names->known.count ? names->known.items[index] : NULL;

	pthread_mutex_unlock(&names->lock);
	return name;
}
