#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

readonly HERE=$TESTS/linker STUB=$BUILD/lib/hls/libhls_stub.a

# link_sites OUTPUT [FLAG...]: a program with four sites written by hand, unrelaxed.
link_sites() {
    gcc "$HERE/sites-main.c" "$HERE/sites.S" "$STUB" -o "$@"
}

# stub_calls FILE: prints how many calls to the stub a disassembler finds.
stub_calls() {
    objdump --disassemble "$1" | awk '/call.*<hls_get_addr>/ { calls++ } END { print calls + 0 }' ||
        fail "cannot disassemble $1"
}

expect_relaxed() {
    expect_equal 0 "$(stub_calls "$1")"
}

expect_unrelaxed() {
    (($(stub_calls "$1") > 0)) || fail "$1 has no call to the stub"
}

# expect_relaxes COUNT FILE
expect_relaxes() {
    expect_equal "$2: relaxed $1 sites" "$(hls-relax "$2" || fail "status $? from hls-relax")"
}

# expect_shared PROGRAM: runs a build of project/main.c, main.cc or main.f90.
expect_shared() {
    expect_equal '3 of 3 ranks see 42' "$(hlsrun -n 3 "$1" || fail "status $? from $1")"
}

# expect_ctest COUNT: the tests of the CMake project that was built here pass, under hlsrun.
expect_ctest() {
    expect_match '^MPIEXEC_EXECUTABLE:[A-Z]+=.*/bin/(hlsrun|sbin/mpiexec)$' CMakeCache.txt
    expect_status 0 ctest --output-on-failure
    expect_equal "$1" "$(grep -c ' Passed ' out)"
}

# Has CMake build with the compilers that the wrappers run.
use_plugin_compilers() {
    CC=$(hlscc --showme:command) CXX=$(hlscxx --showme:command) FC=$(hlsfort --showme:command)
    export CC CXX FC
}
