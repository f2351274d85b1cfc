#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Ranks that cannot share keep their own copies, get the right result, and say why in one line.
# shellcheck source=helpers.bash
source "$TESTS/site/helpers.bash"

# expect_unshared COUNTS REASON ARGUMENT...
expect_unshared() {
    expect_counts "$1" mpich "${@:3}"
    expect_match "^hls: ranks keep their own copies of HLS data, as $2" err
    expect_equal 1 "$(wc -l <err)"
}

export HLS_MPICC=mpicc.mpich
build_count count
cat >allocator.c <<'END'
#include <stddef.h>
void *__libc_malloc(size_t size);
void *malloc(size_t size) { return __libc_malloc(size); }
END
build_count with-malloc allocator.c
expect_unshared '1 1' 'the program has its own malloc' -n 2 ./with-malloc
expect_unshared '1 1' "'ulimit -f' is too low" -n 2 sh -c 'ulimit -f 1000000 && exec ./count'

# As in a container that keeps addresses random, or has no memfd_create.
for call in personality memfd_create; do
    echo "int $call() { return -1; }" >"$call.c"
    gcc -shared -fPIC "$call.c" -o "$call.so"
done
[[ $(</proc/sys/kernel/randomize_va_space) == 0 ]] ||
    expect_unshared '1 1' 'ranks . and . differ' -n 2 -env LD_PRELOAD "$PWD/personality.so" ./count
expect_unshared '1 1' 'memfd_create fails' -n 2 -env LD_PRELOAD "$PWD/memfd_create.so" ./count

# A rank that is left to itself goes on unless it would miss the others' parts.
hlscc -g "$TESTS/site/parts.c" -o parts
expect_counts '3 3' mpich -n 2 ./parts read
apart() {
    mpich -n 1 ./parts "$1" : -n 1 prlimit --stack=$((200 << 20)) ./parts "$1"
}
expect_counts '3 3' apart passed
for way in read single heap file summed; do
    expect_error "used '(table|block)' at parts.c:.* would not see the others' parts" apart $way
    expect_no_output cat out
done
expect_error "result may be wrong: rank 0 has written parts of 'table'" apart lopsided

# Without a segment nothing tells.
limited=(-n 2 sh -c 'ulimit -f 1000000 && exec ./parts passed')
expect_error "would not see all the others' parts of '(table|block)'.*; remove the cause" \
    mpich "${limited[@]}"
HLS_CHECK=0 expect_unshared '3 3' "'ulimit -f' is too low" "${limited[@]}"

# Those that are alike share, also in a collective with the others.
expect_unshared '1 2 2' 'ranks . and . differ' -n 2 ./count : -n 1 -env HLS_CHECK 0 ./count
build_count other -O1
expect_counts '2 2 2 2' mpich -n 2 ./count : -n 2 ./other
expect_no_output cat err
