#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of automatic sharing have in common.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# Makes an installation in tampered/ whose hlsshare and library have tampering.c in them.
build_tampered() {
    local -r objects=$BUILD/obj/runtime source=$TESTS/share/tampering.c
    local -a wraps arch=("$SOURCE"/runtime/arch/"$(uname -m | tr _ -)")
    mapfile -t wraps < <(sed -n 's/^WRAP([a-z0-9_]*, \([a-z_]*\),.*/-Wl,--wrap=\1/p' "$source")
    mkdir -p tampered/{bin,lib/hls}
    gcc -c -O1 -fPIC -fvisibility=hidden -fno-stack-protector -D_GNU_SOURCE -I"$SOURCE" \
        -I"${arch[0]}" "$source"
    gcc -shared "${wraps[@]}" -Wl,-z,now,--version-script="${arch[0]}/share/versions.map" \
        tampering.o "$objects"/{share{,/program,/helper},arch/*/share}/*.o -pthread -ldl \
        -o tampered/lib/hls/libhls-share.so
    gcc "${wraps[@]}" tampering.o "$objects"/{share{,/command,/keeper}/*.o,job/{memory,stop}.o} \
        "$objects/job/control-group.o" -o tampered/bin/hlsshare
}

# build_races MPICC
build_races() {
    "$1" -O1 -g -D_GNU_SOURCE "$TESTS/share/races.c" -o races -pthread -ldl
}

# expect_races VERDICT CASE...: `launch`, which the test defines, runs a program on two ranks.
expect_races() {
    expect_status 0 launch ./races "${@:2}"
    expect_equal "$(printf "%s $1\n" "${@:2}")" "$(cat out)"
}

jemalloc() {
    gcc -print-file-name=libjemalloc.so.2
}

check_guarded_races() {
    expect_races right thread read receive peer window fork madvise mremap pinned
    COLLISIONS=1 expect_races right collision realloc calloc
    # So that it gives freed pages back at once, and relies on getting zeros.
    MALLOC_CONF=dirty_decay_ms:0,muzzy_decay_ms:0 LD_PRELOAD=$(jemalloc) \
        expect_races right calloc realloc madvise thread
    # So that it keeps them.
    MALLOC_CONF=dirty_decay_ms:-1 LD_PRELOAD=$(jemalloc) expect_races right reuse
}

check_unguarded_races() {
    local race
    WITHOUT=stop,gate expect_races wrong thread read receive window
    WITHOUT=marks expect_races wrong madvise mremap
    COLLISIONS=1 WITHOUT=comparison,probe,devices expect_races wrong collision
    # Each of these leaves the allocator's memory unfit for another case.
    for race in calloc realloc; do
        MALLOC_CONF=dirty_decay_ms:0,muzzy_decay_ms:0 LD_PRELOAD=$(jemalloc) WITHOUT=marks \
            expect_races wrong $race
    done
    MALLOC_CONF=dirty_decay_ms:-1 LD_PRELOAD=$(jemalloc) WITHOUT=marks expect_races wrong reuse
    WITHOUT=probe,devices expect_races wrong pinned
}

# Those of processes alone.
check_unguarded_processes() {
    WITHOUT=gate,counting expect_races wrong peer fork
}

need_sharing() {
    need_system_call pidfd_open 'getpid(), 0'
    (($(cat /proc/sys/kernel/yama/ptrace_scope 2>/dev/null || echo 0) < 2)) ||
        skip "ptrace is forbidden here"
}

need_io_uring() {
    need_system_call io_uring_setup '1, (long[32]){0}'
}

# build_plain NAME [FLAG...]: one of the programs here that need no MPI.
build_plain() {
    gcc -O1 -g -D_GNU_SOURCE "$TESTS/share/$1.c" -o "$1" -pthread -ldl "${@:2}"
}

# await COMMAND...: until it succeeds.
await() {
    local -i tries
    for ((tries = 0; tries < 2000; tries++)); do
        "$@" && return
        sleep 0.01
    done
    fail "this never came true: $*"
}

# start_steps STEP...: returns at the first `pause`, with `program`, `helper` and `keeper` set.
# shellcheck disable=SC2034 # The tests use them.
start_steps() {
    hlsshare ./steps "$@" >out 2>err &
    program=$!
    await test -e paused
    helper=$(pgrep --parent "$program" hlsshare-helper)
    # It is nobody's child, but has the same folder.
    for keeper in $(pgrep hlsshare-keeper) none; do
        [[ ! /proc/$keeper/cwd -ef . ]] || break
    done
    [[ $keeper != none ]] || fail "there is no keeper"
}

finish_steps() {
    rm paused
    wait "$program" || fail "status $? from the program: $(cat err)"
    expect_equal 'done' "$(cat out)"
}

state_of() {
    awk '{ print $3 }' "/proc/$1/stat" 2>/dev/null || echo Z
}

has_state() {
    [[ $(state_of "$2") == "$1" ]]
}
