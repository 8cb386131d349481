#include "launch/filters.h"

#include "network/porter.h"
#include "task/helpers.h"

int filters_compile(struct launch *l, int cache_fd, struct error *err)
{
	const struct container *c = l->container;
	/* The config's comes last, as it might not allow another to be loaded. */
	const struct seccomp_profile *profiles[] = { c->spec->extra_seccomp, c->spec->os.seccomp };

	l->filters.count = 0;
	if (helpers_for(c, &l->task).porter)
		*list_add(c->arena, &l->filters) = porter_filter(c, &profiles[0]);
	for_each_row(profile, profiles)
		if (*profile &&
		    seccomp_compile(c->arena, *profile, cache_fd, list_add(c->arena, &l->filters), err) < 0)
			return -1;
	return 0;
}
