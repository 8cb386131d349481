#!/usr/bin/env bats
# A quick part of CPython's regression tests, bare and in the sandbox. ./cpython runs the whole slice.

load ../lib/helpers

compare() { /usr/bin/python3 -B "$BATS_TEST_DIRNAME/cpython.py" "$@"; }

@test "CPython's tests of sockets, TLS and asyncio give the same results in the sandbox" {
	run -0 compare test_socket.{GeneralModuleTests,BasicTCPTest,RecvmsgSCMRightsStreamTest} \
		test_ssl.SimpleBackgroundTests test_asyncio.test_unix_events
	[[ ${lines[-1]} == total:*"; 0 differ" ]]
}

@test "CPython's tests of threads and processes give the same results in the sandbox" {
	run -0 compare test_thread test_subprocess.ContextManagerTests test_multiprocessing_fork.WithProcessesTestPool
	[[ ${lines[-1]} == total:*"; 0 differ" ]]
}

@test "a difference from the bare run passes only if it is listed" {
	run -0 compare test_resource
	output_has "1 The level limits a file to 256 MiB"
	run -1 compare --expected /dev/null test_resource
	output_has "UNEXPECTED test.test_resource.ResourceTest.test_fsize_ismax: passed bare, failed in the sandbox"
}
