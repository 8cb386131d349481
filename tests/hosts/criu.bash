# shellcheck shell=bash

# Puts a CRIU that works first on PATH. The guest and the testing host have their own.
use_criu() {
	local directory
	require_test_host
	[[ $MAISBX_TEST_HOST == private ]] && ! grep -q forky /etc/os-release || return 0
	directory=$("$TOP/tests/hosts/find-criu")
	[[ $directory ]] || skip "needs CRIU: run tests/hosts/find-criu --install"
	export PATH=$directory:$PATH
}
