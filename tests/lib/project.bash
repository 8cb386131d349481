# For the tests of projects and images. Load it after lib/helpers.
# shellcheck shell=bash disable=SC2034

use_data_directory() { export MAISBX_DATA_DIR=$WORK/data; }

# A small project in $PROJECT, which becomes the working directory.
make_project() {
	use_data_directory
	PROJECT=$WORK/project
	mkdir -p "$PROJECT"/{src,docs} && cd "$PROJECT" || return
	echo one >src/a.txt
	echo two >src/b.txt
	echo three >docs/c.txt
}

commit_all() { git init -q . && git add -A && git -c user.name=T -c user.email=t@example.com commit -qm "${1:-First}"; }

# Each path below a directory, with its kind, whether it is executable, and what it holds.
tree_of() (
	cd "${1:-.}" || return
	find . -mindepth 1 \( -type f -perm -u+x -printf '%P x\n' -o -printf '%P %y %l\n' \) | sort
	find . -type f -exec sha256sum {} + | sort
)

changes_are() { json_is '[.changes[] | "\(.change) \(.path)"] | join(", ")' "\"$1\""; }
stores() { find "$MAISBX_DATA_DIR/sandboxes" -mindepth 1 -maxdepth 1 -printf '%f\n'; }
no_stores() { [[ -z $(stores) ]]; }

# The throwaway host's /dev has none. The kernel frees each with its last user.
add_loop_devices() {
	local number
	[[ ! -e /dev/loop-control ]] || return 0
	mknod /dev/loop-control c 10 237
	for number in {0..63}; do mknod "/dev/loop$number" b 7 "$number"; done
}
