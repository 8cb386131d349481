# Building for arm64 on any machine. The scripts that load this run from the top of the checkout.
# shellcheck shell=bash disable=SC2034

# shellcheck source=tests/hosts/debian.bash
source tests/hosts/debian.bash

# The compiler is this machine's release's, so the libraries must be too.
suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
copy=$PWD/build/arm64

# unpack_for_arm64 NAME PACKAGES: sets $image.
unpack_for_arm64() {
	local wanted=$2
	# shellcheck disable=SC2317 # find_image calls it.
	build_image() {
		scripts/unpack-debian "$suite" "$image.new" "$wanted" --architectures=arm64
		# The linker would follow these to this machine's own files.
		find "$image.new" -lname '/*.so*' -printf '%l\n%p\n' | while read -r target && read -r link; do
			ln -sfr "$image.new$target" "$link"
		done
	}
	find_image "$1" "$suite $wanted"
}

# Builds a copy of the checkout in $copy, with warnings as errors, and sets $libraries to the root that it links with.
cross_build() {
	unpack_for_arm64 arm64-libraries "libc6-dev libseccomp-dev libyajl-dev libcap-dev libssl-dev libsodium-dev libyaml-dev
		libpcre2-dev libsystemd-dev zlib1g-dev libzstd-dev $(! pkg-config --exists libllhttp || echo libllhttp-dev)"
	libraries=$image
	mkdir -p "$copy"
	git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read --files-from - | tar -x -C "$copy"
	CC="aarch64-linux-gnu-gcc --sysroot=$libraries" CFLAGS=-O2 PKG_CONFIG_SYSROOT_DIR=$libraries \
		PKG_CONFIG_LIBDIR=$libraries/usr/lib/aarch64-linux-gnu/pkgconfig:$libraries/usr/share/pkgconfig \
		CONFIGURE_FLAGS="--enable-werror --host=aarch64-linux-gnu" "$copy/scripts/build" check >&2
}
