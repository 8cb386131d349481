/* cgroup v2 has no device lists: an eBPF program answers each open and mknod. */
#include <linux/bpf.h>
#include <sys/syscall.h>

#include "cgroup/driver.h"

struct program LIST(struct bpf_insn);

/* The registers. WANTED holds the kinds of access that no rule has granted yet. */
enum {
	RESULT,
	CONTEXT,
	TYPE,
	WANTED,
	MAJOR,
	MINOR
};

static void emit(struct arena *arena, struct program *program, uint8_t code, uint8_t target, int32_t value)
{
	*list_add(arena, program) = (struct bpf_insn){ .code = code, .dst_reg = target & 0xfU, .imm = value };
}

static void emit_load(struct arena *arena, struct program *program, uint8_t target, size_t offset)
{
	*list_add(arena, program) = (struct bpf_insn){
		.code = BPF_LDX | BPF_MEM | BPF_W,
		.dst_reg = target & 0xfU,
		.src_reg = CONTEXT,
		.off = (int16_t)offset,
	};
}

static void emit_return(struct arena *arena, struct program *program, bool allowed)
{
	emit(arena, program, BPF_ALU | BPF_MOV | BPF_K, RESULT, allowed);
	emit(arena, program, BPF_JMP | BPF_EXIT, 0, 0);
}

static void emit_rule(struct arena *arena, struct program *program, const struct device_rule *rule)
{
	const uint8_t skip_unless = BPF_JMP | BPF_JNE | BPF_K;
	size_t first = program->count;

	if (rule->type != DEVICE_ANY_TYPE)
		emit(arena, program, skip_unless, TYPE, (int32_t)rule->type);
	if (rule->major != ANY_DEVICE)
		emit(arena, program, skip_unless, MAJOR, (int32_t)rule->major);
	if (rule->minor != ANY_DEVICE)
		emit(arena, program, skip_unless, MINOR, (int32_t)rule->minor);
	if (rule->allow) {
		emit(arena, program, BPF_ALU | BPF_AND | BPF_K, WANTED, (int32_t)~rule->access);
		emit(arena, program, skip_unless, WANTED, 0);
	} else {
		*list_add(arena, program) =
			(struct bpf_insn){ .code = BPF_ALU | BPF_MOV | BPF_X, .src_reg = WANTED };
		emit(arena, program, BPF_ALU | BPF_AND | BPF_K, RESULT, (int32_t)rule->access);
		emit(arena, program, BPF_JMP | BPF_JEQ | BPF_K, RESULT, 0);
	}
	/* Every jump so far goes to the next rule, past the two instructions that return. */
	for (size_t i = first; i < program->count; i++)
		if (BPF_CLASS(program->items[i].code) == BPF_JMP)
			program->items[i].off = (int16_t)(program->count - i + 1);
	emit_return(arena, program, rule->allow);
}

static struct program compile(struct arena *arena, struct device_rules rules)
{
	struct program program = { 0 };

	emit_load(arena, &program, TYPE, offsetof(struct bpf_cgroup_dev_ctx, access_type));
	emit(arena, &program, BPF_ALU | BPF_AND | BPF_K, TYPE, 0xffff);
	emit_load(arena, &program, WANTED, offsetof(struct bpf_cgroup_dev_ctx, access_type));
	emit(arena, &program, BPF_ALU | BPF_RSH | BPF_K, WANTED, 16);
	emit(arena, &program, BPF_ALU | BPF_AND | BPF_K, WANTED, DEVICE_ALL_ACCESS);
	emit_load(arena, &program, MAJOR, offsetof(struct bpf_cgroup_dev_ctx, major));
	emit_load(arena, &program, MINOR, offsetof(struct bpf_cgroup_dev_ctx, minor));
	/* The last rule that matches decides, so it is tried first. */
	for (size_t i = rules.count; i-- > 0;)
		emit_rule(arena, &program, &rules.items[i]);
	emit_return(arena, &program, false);
	return program;
}

int attach_device_filter(const struct cgroup *cgroup, struct device_rules rules, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	scoped_fd int dir_fd = cgroup->dirs.count > 0 ? cgroup_open_dir(cgroup->dirs.items) : -1;
	struct program program = compile(&arena, rules);
	/* The kernel refuses a request with any stray byte set. */
	union bpf_attr *load = arena_alloc(&arena, sizeof(*load)),
		       *attach = arena_alloc(&arena, sizeof(*attach));

	if (dir_fd < 0)
		return fail(err, "the container has no cgroup");
	load->prog_type = BPF_PROG_TYPE_CGROUP_DEVICE;
	load->insns = (uintptr_t)program.items;
	load->insn_cnt = (uint32_t)program.count;
	load->license = (uintptr_t) "";

	scoped_fd int program_fd =
		(int)TEMP_FAILURE_RETRY(syscall(SYS_bpf, BPF_PROG_LOAD, load, sizeof(*load)));

	if (program_fd < 0)
		return fail_errno(err, "load the eBPF filter");
	attach->target_fd = (uint32_t)dir_fd;
	attach->attach_bpf_fd = (uint32_t)program_fd;
	attach->attach_type = BPF_CGROUP_DEVICE;
	/* A nested runtime may add filters below, and each can only deny more. */
	attach->attach_flags = BPF_F_ALLOW_MULTI;
	if (syscall(SYS_bpf, BPF_PROG_ATTACH, attach, sizeof(*attach)) < 0)
		return fail_errno(err, "attach the eBPF filter");
	return 0;
}
