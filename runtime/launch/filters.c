#include "launch/filters.h"

#include "porter/porter.h"
#include "porter/refused_calls.h"
#include "task/helpers.h"

int filters_compile(struct launch *l, int cache_fd, struct error *err)
{
	const struct container *c = l->container;
	const struct seccomp_profile *config = c->spec->os.seccomp;
	bool has_own_config = config && !config->is_builtin, has_porter = helpers_for(c, &l->task).porter;
	const struct seccomp_profile *ours =
		c->spec->extra_seccomp || has_own_config ? c->spec->extra_seccomp : config;
	struct seccomp_filter filter = { 0 };

	l->filters.count = 0;
	if (ours && seccomp_compile(c->arena, ours, cache_fd, &filter, err) < 0)
		return -1;
	/* Our profile becomes part of the porter's filter, so that it learns what is refused. */
	if (ours || has_porter)
		*list_add(c->arena, &l->filters) =
			has_porter ? porter_filter(c, &l->task, ours ? &filter : NULL) : filter;
	if (!config || config == ours)
		return 0;
	/* The config's comes last, as it might not allow another to be loaded. */
	if (seccomp_compile(c->arena, config, cache_fd, &filter, err) < 0)
		return -1;
	if (ours && has_porter)
		refused_calls_leave_to(c->arena, ours, config, &filter);
	*list_add(c->arena, &l->filters) = filter;
	return 0;
}
