ARFLAGS = cr
hookdir = $(pkglibexecdir)

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-unused-parameter -Wno-missing-field-initializers $(WERROR)
HARDENING = -fPIE -fstack-protector-strong -fstack-clash-protection

AM_CPPFLAGS = -iquote $(srcdir)/runtime -iquote $(srcdir)/hooks/scan -D_GNU_SOURCE -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 \
	-DSOURCE_DIR='"$(srcdir)"' -DHOOK_DIR='"$(hookdir)"' $(DEPS_CFLAGS) $(SYSTEMD_CFLAGS)
AM_CFLAGS = -std=gnu11 $(WARNINGS) $(HARDENING) -ffunction-sections -fdata-sections
# Cached seccomp filters and verdicts are keyed by the build id.
LINK_FLAGS = -Wl,--build-id,--gc-sections,-z,relro,-z,now,-z,noexecstack
AM_LDFLAGS = $(LINK_MODE) $(LINK_FLAGS)
# Twice, as libcrypto calls back into no_loading.c.
LDADD = libhooks.a libmaisbx.a $(DEPS_LIBS) libmaisbx.a -lm

include $(srcdir)/sources.am

bin_PROGRAMS = maisbx
hook_PROGRAMS = runtime/systemd/maisbx-systemd
noinst_LIBRARIES = libmaisbx.a libhooks.a

maisbx_SOURCES = runtime/cli/main.c
maisbx_CPPFLAGS = $(AM_CPPFLAGS) \
	-DCOMMIT="\"`git --git-dir=$(srcdir)/.git describe --always 2>/dev/null || echo unknown`\""
$(maisbx_OBJECTS): libmaisbx.a
libmaisbx_a_SOURCES = $(core_files)
libhooks_a_SOURCES = $(hook_files)
EXTRA_libmaisbx_a_DEPENDENCIES = $(srcdir)/sources.am
EXTRA_libhooks_a_DEPENDENCIES = $(srcdir)/sources.am

runtime_systemd_maisbx_systemd_SOURCES = runtime/systemd/main.c
runtime_systemd_maisbx_systemd_LDFLAGS = -pie $(LINK_FLAGS)
runtime_systemd_maisbx_systemd_LDADD = $(LDADD) $(SYSTEMD_LIBS)

EMBEDDED = seccomp-profiles/default.json seccomp-profiles/strict.json \
	bundle-templates/default.json bundle-templates/sandbox.json bundle-templates/python.json \
	bundle-templates/node.json bundle-templates/shell.json bundle-templates/rootless.json
runtime/base/embedded.$(OBJEXT): $(EMBEDDED)
runtime/session/interpreter.$(OBJEXT): runtime/session/cells.py

# `make check` builds these. The tests need root, so tests/run starts them.
check_PROGRAMS = tests/lib/probe tests/unit/unit tests/bench/bench tests/bench/floor
tests_lib_probe_SOURCES = tests/lib/probe.c
tests_bench_bench_SOURCES = tests/bench/bench.c
tests_bench_floor_SOURCES = tests/bench/floor.c
tests_unit_unit_SOURCES = tests/unit/main.c tests/lib/registry.h $(test_files)
tests_unit_unit_LDADD = $(LDADD)

.PHONY: bench stress deb
bench: check
	$(srcdir)/tests/bench/run
	$(srcdir)/tests/bench/projects
	$(srcdir)/tests/bench/scan
	$(srcdir)/tests/bench/starts
	$(srcdir)/tests/bench/sessions
	$(srcdir)/tests/bench/python
	$(srcdir)/tests/bench/egress
	$(srcdir)/tests/bench/audit
	$(srcdir)/tests/bench/kept-code
stress: check
	cd $(srcdir) && tests/hosts/private env STRESS=1 tests/hosts/bats tests/integration/stress.bats </dev/null
deb:
	$(srcdir)/packaging/build-deb

EXTRA_DIST = LICENSE deploy examples packaging scripts tests/run tests/release tests/sanitize tests/bench/egress tests/bench/run tests/bench/sessions tests/bench/footprint.bash tests/arm64 tests/differential tests/engines \
	tests/fuzz/main.c tests/fuzz/run tests/hosts tests/integration tests/kubernetes tests/legacy tests/lib/helpers.bash \
	tests/bench/projects tests/images tests/lib/project.bash tests/lib/canary.bash tests/lib/cover.bash tests/lib/sessions.bash tests/lib/peer.py tests/network tests/upgrade tests/workloads

# Each of the other programs brings its own rules.
include $(srcdir)/hooks/scan/local.am
include $(srcdir)/hooks/audit/local.am
include $(srcdir)/runtime/egress/local.am

dist_doc_DATA = README.md SECURITY.md
# These are compiled in. The copies are to read, and to start one's own from.
nobase_dist_pkgdata_DATA = $(EMBEDDED)
rulesdir = $(pkgdatadir)/rules
rules_DATA = $(SEMGREP_RULES)
completiondir = $(datadir)/bash-completion/completions
EXTRA_DIST += clients tests/python tests/bench/python tests/bench/package.py
EXTRA_DIST += docs runtime/session/cells.py

# For engines that pass no flags, the program's name chooses the trust level.
LEVELS = untrusted unknown trusted
install-exec-hook:
	for level in $(LEVELS); do ln -sf maisbx "$(DESTDIR)$(bindir)/maisbx-$$level"; done

install-data-hook:
	$(MKDIR_P) "$(DESTDIR)$(docdir)/docs" "$(DESTDIR)$(completiondir)"
	$(INSTALL_DATA) $(srcdir)/docs/*.md "$(DESTDIR)$(docdir)/docs"
	$(INSTALL_DATA) $(srcdir)/packaging/completion.bash "$(DESTDIR)$(completiondir)/maisbx"
	umask 022 && $(srcdir)/packaging/write-man-pages ./maisbx $(srcdir)/docs "$(DESTDIR)$(mandir)"
	if test -d hooks/scan/scanners; then \
		rm -rf "$(DESTDIR)$(hookdir)/scanners" && cp -RH --preserve=timestamps hooks/scan/scanners "$(DESTDIR)$(hookdir)"; \
	else echo "No scanners are installed: run $(hookdir)/install-scanners"; fi

uninstall-hook:
	for level in $(LEVELS); do rm -f "$(DESTDIR)$(bindir)/maisbx-$$level"; done
	rm -rf "$(DESTDIR)$(docdir)/docs" "$(DESTDIR)$(hookdir)/scanners" "$(DESTDIR)$(completiondir)/maisbx"
	rm -f "$(DESTDIR)$(mandir)"/man1/maisbx*.1 "$(DESTDIR)$(mandir)"/man5/maisbx-*.5
