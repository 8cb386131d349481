#!/usr/bin/env bats
# scripts/quickstart on a host that has no apt.

load ../lib/helpers

@test "without apt, quickstart names the missing packages for dnf and pacman, and finds nothing missing once they are there" {
	mkdir "$WORK/bin" "$WORK/libraries"
	for program in bash dirname cat gcc make autoconf automake pkg-config python3 npm; do ln -s "$(command -v $program)" "$WORK/bin"; done
	for directory in $(pkg-config --variable pc_path pkg-config | tr : ' '); do
		if [[ -d $directory ]]; then find "$directory" -name '*.pc' ! -name yaml-0.1.pc -exec ln -sf -t "$WORK/libraries" {} +; fi
	done
	run -1 env PATH="$WORK/bin" PKG_CONFIG_LIBDIR="$WORK/libraries" "$TOP/scripts/quickstart"
	expect "${lines[1]}" "  sudo dnf install lowdown gitleaks libyaml-devel"
	expect "${lines[2]}" "  sudo pacman -S --needed lowdown gitleaks libyaml"
	ln -s "$(command -v lowdown)" "$BUILD/hooks/scan/scanners/bin/gitleaks" "$WORK/bin"
	env PATH="$WORK/bin" "$TOP/scripts/check-packages"
}
