/* From the level and the policy to what one container may reach. */
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "network/egress.h"
#include "network/presets.h"
#include "policy/policy.h"
#include "root/guards.h"

static const char *const proxy_variables[] = { "http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY" };

/* Some clients know no ranges, so the addresses that servers usually get are also named. */
#define OWN_ADDRESSES "localhost,127.0.0.1,::1,0.0.0.0,::,127.0.0.2,127.0.0.3,127.0.1.1,127.0.0.0/8"

static bool is_within_project(const char *path, const char *project)
{
	scoped_mem char *real_path = realpath(path, NULL);
	scoped_mem char *real_project = realpath(project, NULL);

	return real_path && real_project && path_is_within(real_path, real_project);
}

/* By what the operator chose. A name in the config, such as an annotation, could be anyone's. */
static bool belongs_to(const struct container *c, const char *project)
{
	const char *unasked = spec_annotation(c->spec, UNASKED_BINDS_ANNOTATION);

	for_each(mount, c->spec->mounts)
		if (mount_binds(mount) && !guards_is_own_bind(c, mount) &&
		    !(unasked && path_is_within(mount->source, unasked)) &&
		    is_within_project(mount->source, project))
			return true;
	return !has_engine(c) && is_within_project(".", project);
}

static bool applies(const struct container *c, const struct credential *credential)
{
	bool is_in_project = credential->projects.count == 0;

	/* An annotation can lose a credential, and never gain one. */
	if (!credential_serves(credential, c->level.name) ||
	    (c->level.narrowed_from && !credential_serves(credential, c->level.narrowed_from)))
		return false;
	for_each(project, credential->projects)
		is_in_project = is_in_project || belongs_to(c, *project);
	return is_in_project;
}

static void set(struct arena *arena, struct egress_plan *plan, const char *name, const char *value)
{
	*list_add(arena, &plan->variables) = arena_format(arena, "%s=%s", name, value);
}

static void add_credential(struct arena *arena, const struct credential *credential, struct egress_plan *plan)
{
	const char *host = format_ipv4(arena, FIRST_CREDENTIAL_ADDRESS + (uint32_t)plan->credentials.count);

	*list_add(arena, &plan->credentials) = credential->name;
	set(arena, plan, credential->url_variable,
	    arena_format(arena, "http://%s:%d%s", host, GATE_PORT, credential->upstream.path));
	set(arena, plan, credential->key_variable, EGRESS_PLACEHOLDER);
}

static void add_proxy_variables(struct arena *arena, const char *hostname, struct egress_plan *plan)
{
	const char *proxy = arena_format(arena, "http://%s:%d", format_ipv4(arena, PROXY_ADDRESS), GATE_PORT);
	const char *direct =
		is_empty(hostname) ? OWN_ADDRESSES : arena_format(arena, OWN_ADDRESSES ",%s", hostname);

	for (uint32_t index = 0; index < plan->credentials.count; index++)
		direct = arena_format(arena, "%s,%s", direct,
				      format_ipv4(arena, FIRST_CREDENTIAL_ADDRESS + index));
	for_each_row(name, proxy_variables)
		set(arena, plan, *name, proxy);
	set(arena, plan, "no_proxy", direct);
	set(arena, plan, "NO_PROXY", direct);
	/* By default pip takes a refusal for a passing fault, and tries for eight seconds. */
	*list_add(arena, &plan->defaults) = "PIP_RETRIES=2";
}

static int add_hosts(const struct container *c, struct egress_plan *plan, struct error *err)
{
	struct strings unique = { 0 };

	for_each(entry, c->level.allow) {
		if (!allow_is_preset(*entry))
			*list_add(c->arena, &plan->hosts) = *entry;
		else if (egress_add_preset(c->arena, *entry, plan, err) < 0)
			return fail_while(err, "allow %s", *entry);
	}
	for_each(host, plan->hosts)
		add_once(c->arena, &unique, *host);
	plan->hosts = unique;
	return 0;
}

int egress_plan(struct container *c, struct error *err)
{
	struct egress_plan plan = { .version = EGRESS_PLAN_VERSION, .near_fd = -1, .gate_fd = -1 };

	if (c->state.maker == MADE_BY_SCAN)
		return 0;
	if (add_hosts(c, &plan, err) < 0)
		return -1;
	for_each(credential, c->policy->credentials)
		if (applies(c, credential))
			add_credential(c->arena, credential, &plan);
	if (plan.hosts.count == 0 && plan.credentials.count == 0)
		return 0;
	/* In a namespace that it shares, others could use the gate. */
	if (!c->level.no_network && has_engine(c))
		return fail(err, "a credential needs the network gate: give trust level %s an allow-list",
			    c->level.name);
	add_proxy_variables(c->arena, c->spec->hostname, &plan);
	c->egress = arena_copy(c->arena, &plan, sizeof(plan));
	return 0;
}
