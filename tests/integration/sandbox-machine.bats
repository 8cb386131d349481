#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# The sandbox as a machine of its own: its size, its /etc, and where scripts and virtualenvs run.

load ../lib/helpers
load ../hosts/user

shell() { maisbx sandbox --trust trusted "${@:2}" -- sh -c "$1"; }

SIZE='nproc; getconf _NPROCESSORS_ONLN; grep -c ^processor /proc/cpuinfo; grep -c "^cpu[0-9]" /proc/stat
	lscpu -p | grep -vc "^#"; free -m | awk "/^Mem/ { print \$2 }"
	cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null || true'

# bats test_tags=guest
@test "programs learn the CPU and memory limits in each way that they ask, as root and as an ordinary user" {
	run -0 --separate-stderr shell "$SIZE" --cpus 0.5 --memory 200m
	expect "${lines[*]}" "1 1 1 1 1 200 209715200"
	cpus=$(nproc)
	strictly() (umask 077 && "$@")
	run -0 --separate-stderr strictly shell "$SIZE" --cpus 500 --memory 300m
	expect "${lines[*]}" "$cpus $cpus $cpus $cpus $cpus 300 314572800"
	make_user
	# The second gets its cgroup from the user's systemd, where there is one.
	for how in as_user_with_cgroup $([[ $MAISBX_TEST_HOST == guest ]] && echo as_user); do
		run -0 --separate-stderr "$how" "$USER_MAISBX" sandbox --trust trusted --cpus 1 --memory 200m -- sh -c "$SIZE"
		expect "${lines[*]}" "1 1 1 1 1 200 209715200"
	done
}

# bats test_tags=guest
@test "the code can read its limits and change none, even as the user who owns its cgroup" {
	make_user
	run as_user_with_cgroup "$USER_MAISBX" sandbox --trust trusted -- sh -c \
		'for file in /proc/meminfo /etc/hosts $(find /sys/fs/cgroup -name pids.max); do echo 9999 >"$file"; done'
	expect "$(grep -c 'Read-only file system' <<<"$output")" 3
}

@test "after a demotion the sizes are those of the new level, and free memory follows what is used" {
	run -0 --separate-stderr maisbx sandbox -c '
import os, time
def mib(name): return next(int(line.split()[1]) >> 10 for line in open("/proc/meminfo") if line.startswith(name))
print(eval("os.cpu_count()"), len(os.sched_getaffinity(0)), mib("MemTotal"), mib("MemAvailable") > 450)
kept = b"x" * 200 * 2**20
while mib("MemAvailable") > 312: time.sleep(0.05)'
	output_is "1 1 512 True"
}

@test "two sandboxes get different CPUs while there are any" {
	(($(nproc) > 1)) || skip "needs two CPUs"
	"${RUNTIME[@]}" sandbox --cpus 1 -- sleep 6032 3>&- &
	eventually pgrep -f '^sleep 6032'
	first=$(grep Cpus_allowed_list "/proc/$(pgrep -f '^sleep 6032')/status")
	for _ in 1 2 3 4; do
		run -0 maisbx sandbox --cpus 1 -- grep Cpus_allowed_list /proc/self/status
		[[ $output != "$first" ]]
	done
	kill $!
	wait $! || true
}

@test "under gVisor the code has its CPUs, the same /etc, and a shared script at its own path" {
	mkdir "$WORK/project"
	echo 'import os; print(os.cpu_count(), os.path.exists("/etc/debian_version"), __file__)' >"$WORK/project/main.py"
	run -0 maisbx sandbox --isolation gvisor --cpus 1 --ro "$WORK/project:/project" "$WORK/project/main.py"
	output_is "1 True /project/main.py"
}

# on_changed_host SCRIPT COMMAND...: the script's changes to /etc are seen by that command alone.
on_changed_host() {
	local layer
	layer=$(mktemp -d -p "$WORK")
	cp -a /etc "$layer/etc"
	unshare --mount bash -ec 'mount --bind "$1" /etc; eval "$2"; exec "${@:3}"' - "$layer/etc" "$@"
}

@test "/etc has what packages installed, and nothing that was added or edited, however readable" {
	private='mkdir -p /etc/{app,ssl/certs,fonts,profile.d}
		for file in pip.conf npmrc gitconfig environment machine-id hostname hosts resolv.conf fstab app/settings \
			profile.d/canary.sh ssl/certs/server.pem fonts/local.conf host.conf login.defs ssl/openssl.cnf; do
			echo "token = canary" >>/etc/$file
		done
		echo "MinProtocol = TLSv1.3 # canary" >>/etc/ssl/openssl.cnf
		echo canary:x:4401:4401::/home/canary:/bin/sh >>/etc/passwd
		ln -s /home/canary/bin/editor /etc/alternatives/theirs
		ln -sf /usr/share/zoneinfo/Asia/Tokyo /etc/localtime
		chmod 600 /etc/gai.conf'
	look='grep -rl canary /etc; find /etc -name "*canary*" -o -lname "*canary*" -o -name gai.conf; date +%Z'
	run -0 on_changed_host "$private" sh -c "$look"
	((${#lines[@]} >= 20))
	run -0 on_changed_host "$private" "${RUNTIME[@]}" sandbox --trust trusted --allow good.test -- \
		sh -c "$look; tail -n 1 /etc/ssl/openssl.cnf; cat /etc/debian_version"
	output_is $'UTC\nMinProtocol = TLSv1.3 \n'"$(</etc/debian_version)"
}

@test "every file in /etc is a package's own, or one of a few that are known" {
	run -0 shell 'find /etc -type f -exec md5sum {} +'
	packaged=$(dpkg-query -W -f '${Conffiles}\n' | awk '{ print $2 "  " $1 }'; cat /var/lib/ucf/hashfile 2>/dev/null || true)
	((${#lines[@]} > 50))
	expect "$(grep -vxFf <(echo "$packaged") <<<"$output" | cut -c 40- | grep -vxE \
		'passwd|group|hostname|hosts|resolv.conf|timezone|ld.so.cache|ssl/(certs/(ca-certificates.crt|java/cacerts)|openssl.cnf)|.*/java.security')" ""
}

@test "a share can add to /etc or replace a part of it" {
	echo ours >"$WORK/file"
	run -0 shell 'cat /etc/new/file /etc/hosts /etc/debian_version; date +%Z' --ro "$WORK/file:/etc/new/file" \
		--ro "$WORK/file:/etc/hosts" --ro /usr/share/zoneinfo/Asia/Tokyo:/etc/localtime
	expect "${lines[*]}" "ours ours $(</etc/debian_version) JST"
}

@test "the copy of /etc follows the host, stays for a sandbox that uses it, and goes when none does" {
	mkfifo "$WORK/go"
	exec {go}<>"$WORK/go"
	"${RUNTIME[@]}" sandbox --trust trusted -- sh -c 'echo ready; read -r _; cat /etc/debian_version' <"$WORK/go" >"$WORK/output" 3>&- &
	eventually grep -q ready "$WORK/output"
	run -0 on_changed_host 'echo "fresh 9/tcp" >>/etc/services' "${RUNTIME[@]}" sandbox -- tail -n 1 /etc/services
	output_is "fresh 9/tcp"
	echo >&"$go"
	wait $!
	expect "$(tail -n 1 "$WORK/output")" "$(</etc/debian_version)"
	on_changed_host true "${RUNTIME[@]}" sandbox -- true
	expect "$(find "$STATE/.cache/etc" -mindepth 1 -maxdepth 1 | wc -l)" 1
}

@test "a shared script runs at its own path, and finds modules above it" {
	mkdir -p "$WORK"/project/{src,node_modules/answer} && cd "$WORK/project"
	echo 'module.exports = 42' >node_modules/answer/index.js
	echo 'console.log(require("answer"), __filename)' >src/main.js
	run -0 maisbx sandbox --ro . src/main.js
	output_is "42 $PWD/src/main.js"
	run -0 maisbx sandbox --rw .:/code src/main.js
	output_is "42 /code/src/main.js"
	printf '#!/bin/sh\nif [ "$1" ]; then echo again; else "$0" 1; fi\n' >src/self.sh
	chmod +x src/self.sh
	run -0 --separate-stderr maisbx sandbox --ro . src/self.sh
	output_is again
}

# The scan stops half-way, while the host runs the command.
change_during_scan() {
	mkdir -p "$WORK"/{project,signals} && cd "$WORK/project" || return
	echo 'print("scanned")' >main.py
	chmod 755 "$WORK/signals"
	use_policy <<-YAML
		scan:
		  scanners: []
		  sarif:
		    - name: slow
		      read: [$WORK/signals]
		      command: [/bin/sh, -c, 'until [ -e $WORK/signals/go ]; do sleep 0.0631; done; echo "{\"version\": \"2.1.0\", \"runs\": [{\"results\": []}]}"']
	YAML
	{
		eventually pgrep -f '^sleep 0.0631'
		sh -c "$1"
		touch "$WORK/signals/go"
	} >/dev/null 3>&- &
	maisbx sandbox --ro . main.py
}

@test "a shared script that the host edits during the scan runs as it was scanned" {
	run -0 change_during_scan 'echo "print(1234)" >main.py'
	output_is scanned
	expect "$(<"$WORK/project/main.py")" "print(1234)"
}

@test "a shared script that the host replaces during the scan does not run" {
	run -125 change_during_scan 'echo "print(1234)" >new; mv new main.py'
	output_is "maisbx: $WORK/project/main.py was replaced while it was being scanned: run it again"
}

# A real Python outside /usr, behind a link to its directory, as uv lays it out.
install_python() {
	local name prefix=$WORK/pythons/3.x.1
	name=$(basename "$(realpath /usr/bin/python3)")
	mkdir -p "$prefix"/{bin,"lib/$name/site-packages"}
	cp "/usr/bin/$name" "$prefix/bin"
	ln -s "$name" "$prefix/bin/python3"
	cp -as "/usr/lib/$name" "$prefix/lib"
	cp --remove-destination "/usr/lib/$name/os.py" "$prefix/lib/$name"
	echo private | tee "$prefix"/{notes,bin/tool,lib/notes} >"$prefix/lib/$name/site-packages/theirs.py"
	ln -s 3.x.1 "$WORK/pythons/3.x"
	"$WORK/pythons/3.x/bin/python3" -m venv --without-pip "$@" "$WORK/venv"
}

WHICH_PYTHON='import os, sys; print(sys.prefix, os.path.realpath(sys.base_prefix))'

@test "a virtualenv's own Python runs, through a linked directory, and brings nothing else of its installation" {
	install_python
	run -0 maisbx sandbox --ro "$WORK/venv" -c "$WHICH_PYTHON"
	output_is "$WORK/venv $WORK/pythons/3.x.1"
	run -0 maisbx sandbox --ro "$WORK/venv" --ro "$WORK/pythons/3.x.1" -c "$WHICH_PYTHON"
	output_is "$WORK/venv $WORK/pythons/3.x.1"
	run -0 maisbx sandbox --ro "$WORK/venv" --ro "$WORK/pythons" -- grep -rlx private "$WORK/pythons"
	expect "${#lines[@]}" 4
	run -1 maisbx sandbox --ro "$WORK/venv" -- grep -rlx private "$WORK/pythons"
	output_is ""
}

@test "so does that of a virtualenv made of copies" {
	install_python --copies
	run -0 maisbx sandbox --ro "$WORK/venv" -c "$WHICH_PYTHON"
	output_is "$WORK/venv $WORK/pythons/3.x.1"
}

@test "a virtualenv's link, which code could have written, gets no other files shared and earns no credential" {
	install_python
	echo secret >"$WORK/secret"
	use_policy <<<"credentials: [{name: api, upstream: 'https://api.test', file: $WORK/secret, projects: [$WORK/pythons]}]"
	run -0 maisbx sandbox --ro "$WORK/venv" -- env
	output_lacks API_BASE_URL
	run -0 maisbx sandbox --ro "$WORK/pythons" -- env
	output_has API_BASE_URL
	mkdir -p "$WORK"/{private,planted/{bin,lib}}
	echo private | tee "$WORK/private/os.py" >"$WORK/private/python3"
	touch "$WORK/planted/bin/python3"
	ln -s ../../private "$WORK/planted/lib/python3"
	for target in private/python3 planted/bin/python3 pythons/3.x/bin/tool; do
		ln -sf "$WORK/$target" "$WORK/venv/bin/python3"
		run -1 maisbx sandbox --ro "$WORK/venv" -- grep -rlx private "$WORK"
		output_has "is not used"
		expect "${#lines[@]}" 1
	done
}
