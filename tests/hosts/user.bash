# An ordinary user, on either host. Load it after lib/helpers.
# shellcheck shell=bash

# Makes the user unless it is there. The checkout may be closed to it, so its home has a copy of the programs.
make_user() {
	require_test_host
	export USER_HOME=$TMPDIR/tester USER_ID=4400
	export USER_MAISBX=$USER_HOME/build/maisbx
	[[ ! -d $USER_HOME ]] || return 0
	useradd --no-log-init --uid $USER_ID --user-group --home-dir "$USER_HOME" tester
	mkdir -p "$USER_HOME/build"
	tar -C "$BUILD" -c --exclude='*.[cho]' --exclude=.deps --exclude=scanners maisbx hooks runtime | tar -C "$USER_HOME/build" -x
	chown -hR tester: "$USER_HOME"
	local scanners=${XDG_CACHE_HOME:-$HOME/.cache}/maisbx/scanners
	if [[ -d $scanners ]]; then mount --mkdir --bind --read-only "$scanners" "$USER_HOME/build/hooks/scan/scanners"; fi
	if [[ $MAISBX_TEST_HOST == guest ]]; then
		systemctl start "user@$USER_ID.service"
	else
		install -d -m 755 /run/user
		install -d -m 700 -o tester -g tester "/run/user/$USER_ID"
		delegate_cgroups
	fi
}

cgroup_mounts() { findmnt -rn -t cgroup,cgroup2 -o TARGET; }

# What systemd would do. The user's processes go in a leaf, so that its containers can go beside them.
delegate_cgroups() {
	local mount file
	for mount in $(cgroup_mounts); do
		mkdir -p "$mount/tester/session"
		for file in "$mount"/cpuset.{cpus,mems}; do
			if [[ -e $file ]]; then tee "$mount"/tester/{,session/}"${file##*/}" <"$file" >/dev/null; fi
		done
		if is_cgroup_v2; then sed 's/[^ ]\+/+&/g' "$mount/cgroup.controllers" >"$mount/tester/cgroup.subtree_control"; fi
		chown -R tester: "$mount/tester"
	done
}

# Runs a command as the user, in a cgroup that is not the user's. $USER_ENV holds more NAME=VALUE words.
as_user() {
	# shellcheck disable=SC2086
	setpriv --reuid "$USER_ID" --regid tester --clear-groups env --ignore-environment --chdir "$USER_HOME" \
		PATH=/usr/bin:/usr/sbin:/bin:/sbin HOME="$USER_HOME" USER=tester XDG_RUNTIME_DIR="/run/user/$USER_ID" ${USER_ENV:-} "$@"
}

# The same, in a cgroup that is delegated to the user.
as_user_with_cgroup() (
	local mount
	if [[ $MAISBX_TEST_HOST == guest ]]; then
		set -- systemd-run --quiet --user --scope --expand-environment=no "$@"
	else
		for mount in $(cgroup_mounts); do echo $BASHPID >"$mount/tester/session/cgroup.procs"; done
	fi
	as_user "$@"
)
