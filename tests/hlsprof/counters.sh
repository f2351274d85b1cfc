#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The totals of a timeline are those that the program counts for itself, in all its threads.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >app.c <<'C'
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
char table[3 << 20];
#pragma hls node(table)
static void *fault(void *unused) {
    volatile char *pages = mmap(NULL, 1 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((char *)pages, 1 << 20, MADV_NOHUGEPAGE);
    for (int round = 0; round < 200; round++, madvise((char *)pages, 1 << 20, MADV_DONTNEED))
        for (int i = 0; i < 1 << 20; i += 4096)
            pages[i] = 1;
    return unused;
}
int main(int argc, char **argv) {
    static char message[100000], reply[100000];
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    pthread_t thread;
    pthread_create(&thread, NULL, fault, NULL);
    fault(table);
    pthread_join(thread, NULL);
    for (int bytes = 10; bytes <= 100000; bytes *= 10)
        MPI_Sendrecv(message, bytes, MPI_CHAR, !rank, 0, reply, bytes, MPI_CHAR, !rank, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    static char attached[1000];
    MPI_Buffer_attach(attached, sizeof attached);
    MPI_Bsend(message, 1, MPI_CHAR, !rank, 0, MPI_COMM_WORLD);
    MPI_Recv(reply, 1, MPI_CHAR, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Bcast(message, 70000, MPI_CHAR, 0, MPI_COMM_WORLD);
    MPI_Allreduce(message, reply, 1000, MPI_INT, MPI_BOR, MPI_COMM_WORLD);
    if (rank == 0)
        sleep(1);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
C
hlscc -O1 -pthread app.c -o app
total() {
    hlsprof report run.db --json | jq ".counters[] | select(.name | endswith(\"$1\")) | $2 | round"
}

need_perf_events
hlsprof counters >listed
expect_match PAGE-FAULTS listed
expect_match 'sde:::HLS::MESSAGE_BYTES' listed
record --counters sde:::HLS::WAIT_TIME,default,default -- hlsrun -n 2 ./app
expect_equal 6 "$(query 'SELECT count(*) FROM counters')"
expect_near 2 $((4 * 200 * 256)) "$(total PAGE-FAULTS .total)" "page faults"
expect_equal 222222 "$(total MESSAGE_BYTES .total)"
expect_near 1 78000 "$(total COLLECTIVE_BYTES .total)" "bytes of collectives"
expect_equal $((3 << 20)) "$(total HLS_BYTES .total)"
expect_match 'perf::TASK-CLOCK +[0-9]+\.[0-9]+ s  .*█' text
expect_match 'HLS_BYTES +3.0 MiB .*\(peak\)' text

# The rates add up to the total, and a rank that sleeps is seen waiting before it wakes.
expect_near 2 "$(total PAGE-FAULTS .total)" \
    "$(total PAGE-FAULTS '.timeline | (map(.[1]) | add / length) * (.[0][0] + .[-1][0])')" "area"
(($(total WAIT_TIME '[.timeline[] | select(.[1] > 9e8)] | length') > 1)) ||
    fail "the wait is not spread over the timeline: $(cat text)"

# A file that takes over a counter's descriptor keeps its data.
cat >reuse.c <<'C'
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
int main(void) {
    int file = open("reuse.c", O_RDONLY);
    for (int number = 3; number < 1024; number++) {
        char path[32], target[64] = "";
        sprintf(path, "/proc/self/fd/%d", number);
        if (readlink(path, target, 63) > 0 && strstr(target, "perf_event"))
            dup2(file, number);
    }
}
C
hlscc reuse.c -o reuse
record --counters perf::PAGE-FAULTS -- hlsrun -n 1 ./reuse
expect_match 'the counters end early.*closed their file' text
