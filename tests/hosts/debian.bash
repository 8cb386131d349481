# Debian roots for the test hosts, built once and kept in the user's cache.
# shellcheck shell=bash

# make_debian_root SUITE DIRECTORY PACKAGES [MMDEBSTRAP FLAG...]
make_debian_root() {
	# mmdebstrap reads none of this machine's settings for apt, which its mirror or proxy may need.
	mmdebstrap --quiet --variant=apt --include="$3" --dpkgopt=force-unsafe-io \
		--dpkgopt='path-exclude=/usr/share/'{doc,locale,man}'/*' \
		--aptopt="$(apt-config dump --no-empty Acquire::{Check-Valid-Until,Check-Date,Retries,http,https})"$'\nAcquire::Languages "none";' \
		"${@:4}" "$1" "$2"
}

# find_image NAME RECIPE: sets $image. If none was made by that recipe, build_image first fills $image.new.
# Checkouts share the cache, so an image goes only when none has used it for a week.
find_image() {
	local cache=${XDG_CACHE_HOME:-$HOME/.cache}/maisbx/$1
	image=$cache/$(sha256sum <<<"$2" | cut -c1-12)
	mkdir -p "$cache"
	{
		flock 9
		if [[ ! -d $image ]]; then
			echo "$1: building the image, which takes a few minutes" >&2
			rm -rf --one-file-system "$image.new"
			build_image
			mv "$image.new" "$image"
		fi
		touch "$image"
		find "$cache" -mindepth 1 -maxdepth 1 -mtime +7 -exec rm -rf --one-file-system {} +
	} 9>"$cache.lock"
}
