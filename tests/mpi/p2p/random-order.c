// SPDX-License-Identifier: GPL-3.0-or-later
// Seeded traffic from every rank to every rank, taken with random wildcards, tags and calls.
// The reference is the standard's rule: a receive gets the sender's oldest message that fits it.
// ranks: 2 5
// hosts: 2+2 2+1+2
#include "tests/mpi/p2p/world.h"

enum {
    ROUNDS = 12,
    MESSAGES = 120,
    TAGS = 4,
    LARGEST = 40000,
    MOST_RANKS = 8,
    BATCH = 6
};

struct planned {
    int tag;
    int bytes;
    int taken;
};

static struct planned expected[MOST_RANKS][MESSAGES];
static unsigned char pool[LARGEST + 256], incoming[BATCH][LARGEST];

// Both ends derive a message from its coordinates. Its data is a window on `pool`.
static struct planned plan(int round, int source, int destination, int number) {
    unsigned long long seed = ((round * 100ULL + source) * 100 + destination) * 1000 + number;
    static const unsigned bounds[] = {40, 40, 300, 5000, LARGEST};
    unsigned bound = bounds[random_below(&seed, 5)];
    int tag = (int)random_below(&seed, TAGS);
    return (struct planned){tag, (int)random_below(&seed, bound), 0};
}

static int oldest_fitting(int source, int tag) {
    for (int number = 0; number < MESSAGES; number++) {
        const struct planned *message = &expected[source][number];
        if (!message->taken && (tag == MPI_ANY_TAG || tag == message->tag))
            return number;
    }
    return -1;
}

static void check_message(int source, int number, const MPI_Status *status, const void *data) {
    CHECK(number >= 0);
    CHECK_EQUAL(source, status->MPI_SOURCE);
    CHECK_EQUAL(expected[source][number].tag, status->MPI_TAG);
    CHECK_EQUAL(expected[source][number].bytes, count_of(status, MPI_BYTE));
    CHECK(memcmp(data, pool + number, expected[source][number].bytes) == 0);
}

static void choose(unsigned long long *seed, int *source, int *tag) {
    do {
        *source = (int)random_below(seed, size);
        *tag = random_below(seed, 3) ? (int)random_below(seed, TAGS) : MPI_ANY_TAG;
    } while (oldest_fitting(*source, *tag) < 0);
}

static int take_from_anyone(unsigned long long *seed) {
    int source, tag;
    choose(seed, &source, &tag);
    MPI_Status status;
    MPI_Message message;
    switch (random_below(seed, 3)) {
    case 0:
        MPI_Recv(incoming[0], LARGEST, MPI_BYTE, MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &status);
        break;
    case 1:
        MPI_Probe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &status);
        MPI_Recv(incoming[0], count_of(&status, MPI_BYTE), MPI_BYTE, status.MPI_SOURCE,
                 status.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        break;
    default:
        MPI_Mprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &message, &status);
        MPI_Mrecv(incoming[0], count_of(&status, MPI_BYTE), MPI_BYTE, &message, &status);
    }
    int number = oldest_fitting(status.MPI_SOURCE, tag);
    check_message(status.MPI_SOURCE, number, &status, incoming[0]);
    expected[status.MPI_SOURCE][number].taken = 1;
    return 1;
}

static int take_batch(unsigned long long *seed, int remaining) {
    int count = remaining < BATCH ? remaining : BATCH;
    int sources[BATCH], numbers[BATCH];
    MPI_Request requests[BATCH];
    for (int i = 0; i < count; i++) {
        int tag;
        choose(seed, &sources[i], &tag);
        numbers[i] = oldest_fitting(sources[i], tag);
        expected[sources[i]][numbers[i]].taken = 1;
        MPI_Irecv(incoming[i], LARGEST, MPI_BYTE, sources[i], tag, MPI_COMM_WORLD, &requests[i]);
    }
    for (int done = 0; done < count; done++) {
        int i;
        MPI_Status status;
        MPI_Waitany(count, requests, &i, &status);
        check_message(sources[i], numbers[i], &status, incoming[i]);
    }
    return count;
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    unsigned long long seed = 1;
    for (size_t i = 0; i < sizeof pool; i++)
        pool[i] = random_below(&seed, 256);
    seed += rank;
    for (int round = 0; round < ROUNDS; round++) {
        static MPI_Request sends[MOST_RANKS * MESSAGES];
        for (int i = 0; i < size * MESSAGES; i++) {
            int peer = i % size, number = i / size;
            struct planned message = plan(round, rank, peer, number);
            expected[peer][number] = plan(round, peer, rank, number);
            (random_below(&seed, 8) ? MPI_Isend : MPI_Issend)(pool + number, message.bytes,
                                                              MPI_BYTE, peer, message.tag,
                                                              MPI_COMM_WORLD, &sends[i]);
        }
        for (int remaining = size * MESSAGES; remaining > 0;)
            remaining -=
                random_below(&seed, 2) ? take_from_anyone(&seed) : take_batch(&seed, remaining);
        MPI_Waitall(size * MESSAGES, sends, MPI_STATUSES_IGNORE);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
