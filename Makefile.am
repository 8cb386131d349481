ARFLAGS = cr
hookdir = $(pkglibexecdir)

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-unused-parameter -Wno-missing-field-initializers $(WERROR)
HARDENING = -fPIE -fstack-protector-strong -fstack-clash-protection

AM_CPPFLAGS = -iquote $(srcdir)/runtime -D_GNU_SOURCE -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 \
	-DSOURCE_DIR='"$(srcdir)"' -DHOOK_DIR='"$(hookdir)"' $(DEPS_CFLAGS) $(SYSTEMD_CFLAGS)
AM_CFLAGS = -std=gnu11 $(WARNINGS) $(HARDENING) -ffunction-sections -fdata-sections
# Cached seccomp filters and verdicts are keyed by the build id.
LINK_FLAGS = -Wl,--build-id,--gc-sections,-z,relro,-z,now,-z,noexecstack
AM_LDFLAGS = $(LINK_MODE) $(LINK_FLAGS)
# Twice, as libcrypto calls back into no_loading.c.
LDADD = libmaisbx.a $(DEPS_LIBS) libmaisbx.a -lm

bin_PROGRAMS = maisbx
hook_PROGRAMS = hooks/scan/maisbx-scan-hook runtime/systemd/maisbx-systemd
noinst_LIBRARIES = libmaisbx.a libscan.a

maisbx_SOURCES = \
	runtime/cli/audit.c runtime/cli/command.c runtime/cli/command.h runtime/cli/create.c \
	runtime/cli/delete.c runtime/cli/exec.c runtime/cli/features.c runtime/cli/kill.c runtime/cli/list.c \
	runtime/cli/main.c runtime/cli/pause.c runtime/cli/ps.c runtime/cli/sandbox.c runtime/cli/spec.c \
	runtime/cli/start.c runtime/cli/state.c runtime/cli/update.c

libmaisbx_a_SOURCES = \
	runtime/base/buffer.c runtime/base/buffer.h runtime/base/cache.c runtime/base/cache.h \
	runtime/base/clock.c runtime/base/clock.h runtime/base/digest.c runtime/base/digest.h \
	runtime/base/embedded.c runtime/base/embedded.h runtime/base/error.c runtime/base/error.h \
	runtime/base/fd.c runtime/base/fd.h runtime/base/file.c runtime/base/file.h runtime/base/json.c \
	runtime/base/json.h runtime/base/json_parse.c runtime/base/json_print.c runtime/base/log.c \
	runtime/base/log.h runtime/base/memory.c runtime/base/memory.h runtime/base/no_loading.c \
	runtime/base/number.c runtime/base/number.h runtime/base/passwd.c runtime/base/passwd.h \
	runtime/base/schema.c runtime/base/schema.h runtime/base/signals.c runtime/base/signals.h \
	runtime/base/subprocess.c runtime/base/subprocess.h runtime/base/syscalls.h runtime/base/text.c \
	runtime/base/text.h \
	runtime/spec/checks.c runtime/spec/checks.h runtime/spec/consistency.c runtime/spec/mount.c \
	runtime/spec/mount.h runtime/spec/process.c runtime/spec/process.h runtime/spec/resources.c \
	runtime/spec/resources.h runtime/spec/seccomp.c runtime/spec/seccomp.h runtime/spec/spec.c \
	runtime/spec/spec.h \
	runtime/policy/binds.c runtime/policy/binds.h runtime/policy/level.c runtime/policy/level.h \
	runtime/policy/tighten.c runtime/policy/tighten.h runtime/policy/verdict.c runtime/policy/verdict.h \
	runtime/linux/apparmor.c runtime/linux/apparmor.h runtime/linux/copy_up.c runtime/linux/copy_up.h \
	runtime/linux/credentials.c runtime/linux/credentials.h runtime/linux/devices.c \
	runtime/linux/devices.h runtime/linux/executable.c runtime/linux/executable.h \
	runtime/linux/keyring.c runtime/linux/keyring.h runtime/linux/masks.c runtime/linux/masks.h \
	runtime/linux/mount_api.c runtime/linux/mount_api.h runtime/linux/mounts.c runtime/linux/mounts.h \
	runtime/linux/namespaces.c runtime/linux/namespaces.h runtime/linux/network.c \
	runtime/linux/network.h runtime/linux/pid.c runtime/linux/pid.h runtime/linux/procfs.c \
	runtime/linux/procfs.h runtime/linux/rootfs.c runtime/linux/rootfs.h runtime/linux/seal.c \
	runtime/linux/seal.h runtime/linux/seccomp.c runtime/linux/seccomp.h runtime/linux/seccomp_enosys.c \
	runtime/linux/sysctl.c runtime/linux/sysctl.h runtime/linux/terminal.c runtime/linux/terminal.h \
	runtime/linux/tuning.c runtime/linux/tuning.h runtime/linux/userns.c runtime/linux/userns.h \
	runtime/cgroup/cgroup.h runtime/cgroup/device_filter.c runtime/cgroup/devices.c \
	runtime/cgroup/driver.h runtime/cgroup/files.c runtime/cgroup/limits.c runtime/cgroup/processes.c \
	runtime/cgroup/scope.c runtime/cgroup/scope.h runtime/cgroup/tree.c runtime/cgroup/v1.c \
	runtime/cgroup/v2.c \
	runtime/audit/append.c runtime/audit/append.h runtime/audit/key.c runtime/audit/key.h \
	runtime/audit/record.c runtime/audit/record.h runtime/audit/segments.c runtime/audit/segments.h \
	runtime/audit/verify.c runtime/audit/verify.h \
	runtime/container/channel.c runtime/container/channel.h runtime/container/config.c \
	runtime/container/config.h runtime/container/container.c runtime/container/container.h \
	runtime/container/control.c runtime/container/control.h runtime/container/create.c \
	runtime/container/create.h runtime/container/delete.c runtime/container/delete.h \
	runtime/container/enter.c runtime/container/enter.h runtime/container/exec.c \
	runtime/container/exec.h runtime/container/foreground.c runtime/container/foreground.h \
	runtime/container/gate.c runtime/container/gate.h runtime/container/hooks.c \
	runtime/container/hooks.h runtime/container/init.c runtime/container/init.h \
	runtime/container/launch.c runtime/container/launch.h runtime/container/placement.c \
	runtime/container/placement.h runtime/container/preflight.c runtime/container/preflight.h \
	runtime/container/reaper.c runtime/container/reaper.h runtime/container/records.c \
	runtime/container/records.h runtime/container/start.c runtime/container/start.h \
	runtime/container/streams.c runtime/container/streams.h runtime/container/supervisor.c \
	runtime/container/supervisor.h runtime/container/task.c runtime/container/task.h \
	runtime/sandbox/bundle.c runtime/sandbox/bundle.h runtime/sandbox/result.c runtime/sandbox/result.h \
	runtime/sandbox/snippet.c runtime/sandbox/snippet.h \
	runtime/cli/options.c runtime/cli/options.h

libscan_a_SOURCES = hooks/scan/bandit.c hooks/scan/bandit.h hooks/scan/target.c hooks/scan/target.h
hooks_scan_maisbx_scan_hook_SOURCES = hooks/scan/main.c
hooks_scan_maisbx_scan_hook_LDADD = libscan.a $(LDADD)

runtime_systemd_maisbx_systemd_SOURCES = runtime/systemd/main.c
runtime_systemd_maisbx_systemd_LDFLAGS = -pie $(LINK_FLAGS)
runtime_systemd_maisbx_systemd_LDADD = $(LDADD) $(SYSTEMD_LIBS)

EMBEDDED = seccomp-profiles/default.json seccomp-profiles/strict.json \
	bundle-templates/default.json bundle-templates/sandbox.json
runtime/base/embedded.$(OBJEXT): $(EMBEDDED)

# `make check` builds these. The tests need root, so tests/run starts them.
check_PROGRAMS = tests/lib/probe tests/unit/unit tests/bench/bench
tests_lib_probe_SOURCES = tests/lib/probe.c
tests_bench_bench_SOURCES = tests/bench/bench.c
tests_unit_unit_LDADD = libscan.a $(LDADD)
tests_unit_unit_SOURCES = \
	tests/unit/audit.c tests/unit/main.c tests/unit/parsers.c tests/unit/policy.c tests/unit/unit.h \
	tests/fuzz/targets.c tests/fuzz/targets.h

.PHONY: bench
bench: all tests/bench/bench
	$(srcdir)/tests/bench/run

EXTRA_DIST = $(EMBEDDED) README.md SECURITY.md docs examples scripts \
	tests/run tests/hosts tests/lib/helpers.bash tests/integration tests/engines tests/bench/run \
	tests/fuzz/main.c tests/fuzz/run

# For engines that pass no flags, the program's name chooses the trust level.
LEVELS = untrusted unknown trusted
install-exec-hook:
	for level in $(LEVELS); do ln -sf maisbx "$(DESTDIR)$(bindir)/maisbx-$$level"; done
uninstall-hook:
	for level in $(LEVELS); do rm -f "$(DESTDIR)$(bindir)/maisbx-$$level"; done
