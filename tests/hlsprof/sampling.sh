#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Page faults drive the rings for real, several times around, and each is charged to its object.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

need_perf_events
cat >app.c <<'C'
#include <mpi.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
_Alignas(4096) char own[1 << 20], table[1 << 20];
#pragma hls node(table)
__attribute__((noipa)) void touch(volatile char *pages, int rounds) {
    madvise((char *)pages, 1 << 20, MADV_NOHUGEPAGE);
    for (; rounds > 0; rounds--, usleep(atoi(getenv("PAUSE")))) {
        madvise((char *)pages, 1 << 20, MADV_DONTNEED);
        for (int i = 0; i < 1 << 20; i += 4096)
            pages[i] = 1;
    }
}
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    touch(own, 100);
    touch(aligned_alloc(4096, 1 << 20), 20); // HEAP
#pragma hls single(table)
    touch(table, 10);
    return MPI_Finalize();
}
C
hlscc -O1 -g app.c -o app
# A busy machine keeps up only with a slower program.
for pause in 1000 10000 100000; do
    export PAUSE=$pause
    record --sample-event page-faults --sample-period 1 -- hlsrun -n 2 ./app
    matches 'lost about [0-9]+ samples' err || break
done
expect_equal "app.c:$(line_of HEAP app.c):10240 own:51200 table:2560" \
    "$(query "SELECT name, sum(count) FROM samples JOIN objects ON id = object
              WHERE function = 'touch' GROUP BY name")"
expect_match 'No verdict: of [0-9]+ samples, 0 were loads from memory' text

perf --version &>/dev/null || skip "this system has no perf for its kernel, so --import is untested"
PAUSE=1000 perf record --quiet -e page-faults:u --count 1 --data --weight --sample-cpu -m 2048 \
    hlsrun -n 2 ./app
record --import perf.data
expect_equal 51200:2 "$(query "SELECT sum(count), copies FROM samples JOIN objects ON id = object
                               WHERE function = 'touch' AND name = 'own'")"
perf record --quiet -e page-faults:u --count 1 --data --weight true
record --import perf.data
expect_match 'the samples name no processor' text
expect_error 'perf cannot read loads from app.c' hlsprof record --import app.c
