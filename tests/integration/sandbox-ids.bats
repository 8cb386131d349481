#!/usr/bin/env bats
# The host's ids that a sandbox gets from root. Accounts take all but the first two of the ranges.
# shellcheck disable=SC2016

load ../lib/helpers

FILES=(/etc/{passwd,group,subuid,subgid,nsswitch.conf})

range() { echo $((0x70000000 + $1 * 65536)); }
first_id() { maisbx sandbox "$@" -- awk '{ print $2 }' /proc/self/uid_map; }

setup_file() {
	require_test_host
	cp "${FILES[@]}" "$BATS_FILE_TMPDIR"
	echo "many:$(range 4):1000000000" >>/etc/subuid
	echo "one:$(($(range 4) - 1)):1" >>/etc/subgid
	echo "user:x:$(($(range 2) + 7)):100::/:/bin/sh" >>/etc/passwd
}

teardown_file() {
	for file in "${FILES[@]}"; do cp "$BATS_FILE_TMPDIR/${file##*/}" "$file"; done
	if mountpoint -q /var/lib/extrausers; then umount /var/lib/extrausers; fi
}

@test "a sandbox shares its ids with no account and no live sandbox, under any --root, and a killed one frees them" {
	echo "taken:x:$(range 0):" >>/etc/group
	expect "$(first_id)" "$(range 1)"
	"${RUNTIME[@]}" sandbox -- sleep 6031 3>&- &
	eventually pgrep -f '^sleep 6031'
	run -125 first_id --root "$WORK/other"
	output_has "no host ids are free"
	kill -KILL $!
	wait $! || true
	expect "$(first_id --root "$WORK/other")" "$(range 1)"
	eventually assert_nothing_left
}

@test "a sandbox shares its ids with no user or group of a directory service" {
	cp "$BATS_FILE_TMPDIR/group" /etc/group
	mount -t tmpfs tmpfs /var/lib/extrausers
	printf '%s: files extrausers\n' passwd group >/etc/nsswitch.conf
	echo "remote:x:$(($(range 0) + 1000)):1000::/:/bin/sh" >/var/lib/extrausers/passwd
	expect "$(first_id)" "$(range 1)"
	echo "remote:x:$(($(range 1) + 1000)):" >/var/lib/extrausers/group
	run -125 first_id
	output_has "no host ids are free"
}
