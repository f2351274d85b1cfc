#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A job that runs out of threads or of memory mappings says which limit to raise.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >crowded.c <<'C'
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
char table[1 << 16]; // The first write cuts its mapping in three.
#pragma hls node(table) concurrent
// Every other page gets another protection, until the process may have no more mappings.
static void use_up_mappings(size_t most) {
    size_t size = (most + 2) * 4096;
    char *pages = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    while (pages != MAP_FAILED && mprotect(pages, 4096, PROT_READ) == 0)
        pages += 2 * 4096;
}
int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        dlopen("./library.so", RTLD_NOW);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1 && argc > 2) {
        use_up_mappings(atol(argv[1]));
        if (strcmp(argv[2], "open") == 0)
            dlopen("./library.so", RTLD_NOW);
        else
            table[1 << 15] = 1;
    }
    return MPI_Finalize();
}
C
hlscc crowded.c -o crowded -ldl
echo 'int counter = 1;' | gcc -shared -fPIC -x c - -o library.so

# Root is exempt from `ulimit -u`, so the stacks are made to exceed the address space.
confined() {
    ulimit -S -s $((256 << 10)) -v $((16 << 20))
    hlsrun "$@"
}
expect_status 0 confined -n 2 ./crowded
expect_error "^hlsrun: cannot start rank [0-9]+: .*; raise 'ulimit -u' and 'ulimit -v'" \
    confined -n 100 ./crowded

most=$(</proc/sys/vm/max_map_count)
((most <= 1 << 20)) || skip "vm.max_map_count is too large to reach"
expect_error '^hlsrun: cannot map .*library.so for rank 1: .*raise vm.max_map_count$' \
    hlsrun -n 2 ./crowded "$most" open
expect_error '^hlsrun: cannot protect HLS data: .*raise vm.max_map_count, or use --no-check$' \
    hlsrun -n 2 ./crowded "$most" write
