// SPDX-License-Identifier: GPL-3.0-or-later
// Each thread of a rank passes its own messages round the ring, all at once.
// ranks: 1 2 3
// hosts: 1+1 1+2+1
#include "tests/mpi/p2p/world.h"

#include <pthread.h>

enum {
    THREADS = 3,
    ROUNDS = 150,
    LARGEST = 40000
};

static void *circulate(void *argument) {
    int tag = *(int *)argument;
    unsigned long long seed = tag;
    unsigned char outgoing[LARGEST], incoming[LARGEST];
    for (int round = 0; round < ROUNDS; round++) {
        int bytes = (int)random_below(&seed, round % 8 ? 200 : LARGEST);
        fill_pattern(outgoing, bytes, rank + round);
        MPI_Request request;
        MPI_Irecv(incoming, LARGEST, MPI_BYTE, left, tag, MPI_COMM_WORLD, &request);
        MPI_Send(outgoing, bytes, MPI_BYTE, right, tag, MPI_COMM_WORLD);
        for (int done = round % 2; !done;)
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        check_pattern(incoming, bytes, left + round);
    }
    return NULL;
}

int main(void) {
    start_world(MPI_THREAD_MULTIPLE);
    pthread_t threads[THREADS];
    int tags[THREADS];
    for (int i = 0; i < THREADS; i++) {
        tags[i] = i;
        CHECK_EQUAL(0, pthread_create(&threads[i], NULL, circulate, &tags[i]));
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return MPI_Finalize();
}
