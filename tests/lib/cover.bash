# shellcheck shell=bash

# cover DIRECTORY PLACE: mounts an overlay on the directory, whose changes go to a new one in PLACE.
cover() {
	local own
	own=$(mktemp -d "$2/cover.XXXXXX")
	mkdir "$own"/{changes,work}
	mount -t overlay -o "lowerdir=$1,upperdir=$own/changes,workdir=$own/work" overlay "$1"
}
