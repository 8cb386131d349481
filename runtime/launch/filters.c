#include "launch/filters.h"

#include "porter/porter.h"
#include "task/helpers.h"

int filters_compile(struct launch *l, int cache_fd, struct error *err)
{
	const struct container *c = l->container;
	/* The config's comes last, as it might not allow another to be loaded. */
	const struct seccomp_profile *profiles[] = { c->spec->extra_seccomp, c->spec->os.seccomp };
	const struct seccomp_profile **first = profiles[0] ? &profiles[0] : &profiles[1];

	l->filters.count = 0;
	if (helpers_for(c, &l->task).porter) {
		/* A profile of ours becomes part of the porter's filter, so that it learns what is refused.
		 */
		bool is_ours = *first && (*first)->is_builtin;
		struct seccomp_filter ours = { 0 };

		if (is_ours && seccomp_compile(c->arena, *first, cache_fd, &ours, err) < 0)
			return -1;
		*list_add(c->arena, &l->filters) = porter_filter(c, &l->task, is_ours ? &ours : NULL);
		*first = is_ours ? NULL : *first;
	}
	for_each_row(profile, profiles)
		if (*profile &&
		    seccomp_compile(c->arena, *profile, cache_fd, list_add(c->arena, &l->filters), err) < 0)
			return -1;
	return 0;
}
