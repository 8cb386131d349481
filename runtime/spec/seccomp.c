#include "spec/seccomp.h"

#include <linux/seccomp.h>
#include <seccomp.h>

#include "base/embedded.h"
#include "spec/checks.h"

/* libseccomp can corrupt its heap on a filter far too large for the kernel. Docker's has about 450. */
#define MAX_ENTRIES 8192

// clang-format off
const struct word seccomp_actions[] = {
	WORD(SCMP_ACT_ALLOW), { "SCMP_ACT_ERRNO", SCMP_ACT_ERRNO(0) }, WORD(SCMP_ACT_KILL),
	WORD(SCMP_ACT_KILL_PROCESS), WORD(SCMP_ACT_KILL_THREAD), WORD(SCMP_ACT_LOG),
	{ "SCMP_ACT_TRACE", SCMP_ACT_TRACE(0) }, WORD(SCMP_ACT_TRAP), WORD(SCMP_ACT_NOTIFY),
	{ 0 },
};

const struct word seccomp_operators[] = {
	WORD(SCMP_CMP_EQ), WORD(SCMP_CMP_GE), WORD(SCMP_CMP_GT), WORD(SCMP_CMP_LE), WORD(SCMP_CMP_LT),
	WORD(SCMP_CMP_MASKED_EQ), WORD(SCMP_CMP_NE),
	{ 0 },
};

const struct word seccomp_architectures[] = {
	WORD(SCMP_ARCH_AARCH64), WORD(SCMP_ARCH_ARM), WORD(SCMP_ARCH_MIPS), WORD(SCMP_ARCH_MIPS64),
	WORD(SCMP_ARCH_MIPS64N32), WORD(SCMP_ARCH_MIPSEL), WORD(SCMP_ARCH_MIPSEL64), WORD(SCMP_ARCH_MIPSEL64N32),
	WORD(SCMP_ARCH_PPC), WORD(SCMP_ARCH_PPC64), WORD(SCMP_ARCH_PPC64LE), WORD(SCMP_ARCH_RISCV64),
	WORD(SCMP_ARCH_S390), WORD(SCMP_ARCH_S390X), WORD(SCMP_ARCH_X32), WORD(SCMP_ARCH_X86),
	WORD(SCMP_ARCH_X86_64),
	{ 0 },
};

const struct word seccomp_flags[] = {
	WORD(SECCOMP_FILTER_FLAG_TSYNC), WORD(SECCOMP_FILTER_FLAG_SPEC_ALLOW), WORD(SECCOMP_FILTER_FLAG_LOG),
	{ "SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV", SECCOMP_FLAG_WAIT_KILLABLE },
	{ 0 },
};
// clang-format on

#define AS_ACTION AS_WORD(uint32_t, seccomp_actions)
#define AS_ERRNO AS_OPTIONAL(AS_RANGE(uint32_t, 0, UINT16_MAX))

static int fold_errno(const struct json *errno_node, uint32_t *action, const uint32_t *value,
		      struct error *err)
{
	if (*action == SCMP_ACT_ERRNO(0) || *action == SCMP_ACT_TRACE(0))
		*action |= value ? *value : EPERM;
	else if (value)
		return json_fail(errno_node, err, "%s takes no errno", word_name(seccomp_actions, *action));
	return 0;
}

static const struct field condition_fields[] = {
	FIELD(seccomp_condition, "index", index, AS_RANGE(uint32_t, 0, 5)),
	REQUIRED(seccomp_condition, "op", operator, AS_WORD(uint32_t, seccomp_operators)),
	FIELD(seccomp_condition, "value", value, AS_U64),
	FIELD(seccomp_condition, "valueTwo", value_two, AS_U64),
	{ 0 },
};

static const struct field rule_fields[] = {
	REQUIRED(seccomp_rule, "names", names, AS_STRINGS),
	REQUIRED(seccomp_rule, "action", action, AS_ACTION),
	FIELD(seccomp_rule, "errnoRet", errno_value, AS_ERRNO),
	FIELD(seccomp_rule, "args", conditions,
	      AS_LIST(AS_OBJECT(struct seccomp_condition, condition_fields, NULL))),
	{ 0 },
};

static int check_rule(const struct json *node, void *value, struct error *err)
{
	struct seccomp_rule *rule = value;

	/* The listener leaves the process by that call. */
	if (rule->action == SCMP_ACT_NOTIFY && strings_contain(rule->names.items, "write"))
		return json_fail(node, err, "SCMP_ACT_NOTIFY cannot be used for the write syscall");
	return fold_errno(schema_member(node, "errnoRet"), &rule->action, rule->errno_value, err);
}

static const struct field profile_fields[] = {
	REQUIRED(seccomp_profile, "defaultAction", default_action, AS_ACTION),
	FIELD(seccomp_profile, "defaultErrnoRet", default_errno, AS_ERRNO),
	FIELD(seccomp_profile, "flags", flags, AS_OPTIONAL(AS_WORD_SET(uint32_t, seccomp_flags))),
	FIELD(seccomp_profile, "architectures", architectures,
	      AS_LIST(AS_WORD(uint32_t, seccomp_architectures))),
	FIELD(seccomp_profile, "syscalls", rules,
	      AS_LIST(AS_OBJECT(struct seccomp_rule, rule_fields, check_rule))),
	FIELD(seccomp_profile, "listenerPath", listener_path, AS_STRING),
	FIELD(seccomp_profile, "listenerMetadata", listener_metadata, AS_STRING),
	{ 0 },
};

bool seccomp_notifies(const struct seccomp_profile *profile)
{
	for_each(rule, profile->rules)
		if (rule->action == SCMP_ACT_NOTIFY)
			return true;
	return false;
}

static int check_profile(const struct json *node, void *value, struct error *err)
{
	struct seccomp_profile *profile = value;
	size_t entries = 0;

	if (profile->default_action == SCMP_ACT_NOTIFY)
		return member_fail(node, "defaultAction", err,
				   "SCMP_ACT_NOTIFY cannot be used as default action");
	if (seccomp_notifies(profile) && is_empty(profile->listener_path))
		return json_fail(node, err, "SCMP_ACT_NOTIFY needs a listenerPath");
	for_each(rule, profile->rules)
		entries += rule->names.count * (rule->conditions.count ? rule->conditions.count : 1);
	if (entries > MAX_ENTRIES)
		return member_fail(node, "syscalls", err, "has %zu entries; the limit is %d", entries,
				   MAX_ENTRIES);
	return fold_errno(schema_member(node, "defaultErrnoRet"), &profile->default_action,
			  profile->default_errno, err);
}

const struct schema seccomp_schema = OBJECT_SCHEMA(struct seccomp_profile, profile_fields, check_profile);

int seccomp_builtin(struct arena *arena, const char *name, struct seccomp_profile **profile,
		    struct error *err)
{
	const char *text = embedded_file(arena_format(arena, "seccomp-profiles/%s.json", name));

	if (schema_parse(arena, AS_OPTIONAL(&seccomp_schema), text, strlen(text), profile, err) < 0)
		return fail_while(err, "built-in seccomp profile %s", name);
	(*profile)->is_builtin = true;
	return 0;
}
