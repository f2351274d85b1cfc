#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The longest stack that matches wins, however the calls were compiled.
# shellcheck source=helpers.bash
source "$TESTS/placement/helpers.bash"

cat >app.c <<'C'
#include <malloc.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
void *volatile kept;
#define USE(block, kibibytes) kept = memset(block, 1, (kibibytes) << 10)
static void make(int size) {
#line 10
    USE(malloc(size << 10), size);
}
__attribute__((noinline)) static void realigned(int size) {
    _Alignas(128) char local[128], varying[size];
    kept = local, kept = varying;
#line 20
    make(size);
    kept = 0;
}
int main(int argc, char **argv) {
    void *block;
    MPI_Init(&argc, &argv);
#line 30
    make(1);
    make(2);
    realigned(4 * argc);
    realigned(8 * argc);
    USE(calloc(3, 1024), 3);
    USE(aligned_alloc(4096, 5120), 5);
    if (posix_memalign(&block, 64, 6144) == 0) USE(block, 6);
    USE(valloc(7168), 7);
    USE(reallocarray(kept = strdup("x"), 9, 1024), 9);
    MPI_Alloc_mem(11264, MPI_INFO_NULL, &block), USE(block, 11);
    return MPI_Finalize();
}
C
cat >app.place <<'FILE'
app.c:10 @ high_bw
app.c:10 > app.c:31 @ large_cap
/old/folder/app.c:10 > app.c:20 > app.c:33 > libc-start.c:342 @ low_lat
app.c:10 > app.c:99 @ high_bw
FILE
printf 'app.c:%d @ high_bw\n' {34..39} >>app.place

for level in -O0 -O2; do
    mpicc.openmpi -g "$level" app.c -o app
    expect_status 0 hlsrun -n 2 --bind-to none --placement app.place --report ./app
    expect_placed <<'TABLE'
app.c:10 > app.c:31|4.0 KiB
/old/folder/app.c:10 > app.c:20 > app.c:33 > libc-start.c:342|16.0 KiB
app.c:34|6.0 KiB
app.c:35|10.0 KiB
app.c:36|12.0 KiB
app.c:37|14.0 KiB
app.c:38|18.0 KiB
app.c:39|22.0 KiB
app.c:10|10.0 KiB
TABLE
    expect_equal 1 "$(grep -c 'matched nothing' err)"
    expect_match "^hlsrun: app.place:4: 'app.c:10 > app.c:99' matched nothing" err
done

# Without line numbers, and under the profiler.
offset=$(objdump -d app | awk '/call.*<valloc/ { getline; print $1 }')
echo "app!0x${offset%:} @ high_bw" >offset.place
strip app -o stripped && mv stripped app
expect_status 0 hlsrun -n 1 --placement offset.place --report ./app
expect_placed <<<"app!0x${offset%:}|7.0 KiB"
expect_status 0 hlsprof record -o run.db -- hlsrun -n 1 --placement offset.place --report ./app
expect_placed <<<"app!0x${offset%:}|7.0 KiB"
