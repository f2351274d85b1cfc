// SPDX-License-Identifier: GPL-3.0-or-later
// Messages, collectives and one-sided operations from 1 B to 16 MiB, with buffers left untouched
// and with buffers rewritten before every step. Each rank of the lower half has a peer in the
// upper, and all such pairs run at once.
//
//     messages [CASE [BYTES]]
#include "distance.h"

enum {
    LARGEST = 16 << 20,
    WINDOW = 64,
    SMALL = 1024,
    BLOCK = 8,
    WARM_UP_STEPS = 1000
};
static const double BATCH_SECONDS = 1e-3;

static char *outgoing, *incoming, *exposed;
static int bytes, peer;
static bool is_lower;
static MPI_Win window;
static MPI_Datatype strided;

static char value_of(int owner, long number) {
    return (char)(1 + (owner + 2 * (number % 16)) % 61);
}

static bool all_equal(const char *data, size_t count, char value) {
    return data[0] == value && memcmp(data, data + 1, count - 1) == 0;
}

static void rewrite(long number) {
    memset(outgoing, value_of(rank, number), bytes);
}

static bool got_peers(long number) {
    return all_equal(incoming, bytes, value_of(peer, number));
}

static void exchange_in_turn(int count, MPI_Datatype type) {
    if (is_lower)
        MPI_Send(outgoing, count, type, peer, 0, MPI_COMM_WORLD);
    MPI_Recv(incoming, count, type, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (!is_lower)
        MPI_Send(outgoing, count, type, peer, 0, MPI_COMM_WORLD);
}

static void ping_pong(long number) {
    (void)number;
    exchange_in_turn(bytes, MPI_BYTE);
}

// Every other block of 8 bytes, on both sides.
static void vector(long number) {
    (void)number;
    exchange_in_turn(1, strided);
}

static void rewrite_strided(long number) {
    memset(outgoing, value_of(rank, number), 2 * (size_t)bytes);
}

static bool got_strided(long number) {
    for (size_t i = 0; i < 2 * (size_t)bytes; i++)
        if (incoming[i] != (i / BLOCK % 2 ? 0 : value_of(peer, number)))
            return false;
    return true;
}

// A window of messages one way, then an acknowledgement.
static void message_rate(long number) {
    (void)number;
    MPI_Request requests[WINDOW];
    MPI_Status statuses[WINDOW];
    for (int i = 0; i < WINDOW; i++) {
        if (is_lower)
            MPI_Isend(outgoing, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[i]);
        else
            MPI_Irecv(incoming + i * bytes, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[i]);
    }
    MPI_Waitall(WINDOW, requests, statuses);
    MPI_Sendrecv(NULL, 0, MPI_BYTE, is_lower ? MPI_PROC_NULL : peer, 1, NULL, 0, MPI_BYTE,
                 is_lower ? peer : MPI_PROC_NULL, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static bool got_window(long number) {
    return is_lower || all_equal(incoming, WINDOW * bytes, value_of(peer, number));
}

static void allreduce(long number) {
    (void)number;
    MPI_Allreduce(outgoing, incoming, bytes / (int)sizeof(double), MPI_DOUBLE, MPI_SUM,
                  MPI_COMM_WORLD);
}

// The order of the terms is the library's choice.
static bool got_sum(long number) {
    double expected = 0, term, sum;
    for (int owner = 0; owner < ranks; owner++) {
        memset(&term, value_of(owner, number), sizeof term);
        expected += term;
    }
    for (int at = 0; at < bytes; at += sizeof sum) {
        memcpy(&sum, incoming + at, sizeof sum);
        if (!(__builtin_fabs(sum - expected) <= 1e-12 * expected))
            return false;
    }
    return true;
}

// The root alternates, so that a step cannot begin before the last has arrived.
static void broadcast(long number) {
    (void)number;
    for (int root = 0; root < ranks; root += ranks / 2)
        MPI_Bcast(rank == root ? outgoing : incoming, bytes, MPI_BYTE, root, MPI_COMM_WORLD);
}

static bool got_roots(long number) {
    return all_equal(incoming, bytes, value_of(rank == ranks / 2 ? 0 : ranks / 2, number));
}

// `bytes` go to each rank.
static void all_to_all(long number) {
    (void)number;
    MPI_Alltoall(outgoing, bytes, MPI_BYTE, incoming, bytes, MPI_BYTE, MPI_COMM_WORLD);
}

static void rewrite_blocks(long number) {
    memset(outgoing, value_of(rank, number), (size_t)ranks * bytes);
}

static bool got_blocks(long number) {
    for (int owner = 0; owner < ranks; owner++)
        if (!all_equal(incoming + (size_t)owner * bytes, bytes, value_of(owner, number)))
            return false;
    return true;
}

static void put(long number) {
    (void)number;
    MPI_Put(outgoing, bytes, MPI_BYTE, peer, 0, bytes, MPI_BYTE, window);
    MPI_Win_flush(peer, window);
}

static bool was_put(long number) {
    MPI_Win_sync(window);
    return all_equal(exposed, bytes, value_of(peer, number));
}

static void get(long number) {
    (void)number;
    MPI_Get(incoming, bytes, MPI_BYTE, peer, 0, bytes, MPI_BYTE, window);
    MPI_Win_flush(peer, window);
}

static void rewrite_exposed(long number) {
    MPI_Barrier(MPI_COMM_WORLD); // The peer may still be reading.
    memset(exposed, value_of(rank, number), bytes);
    MPI_Win_sync(window);
}

static const struct sweep {
    const char *name;
    void (*step)(long number);
    void (*rewrite)(long number);
    bool (*is_right)(long number);
    int operations_per_step;
    int smallest;
    int largest;
} sweeps[] = {
    {"ping-pong", ping_pong, rewrite, got_peers, 2, 1, LARGEST},
    {"vector", vector, rewrite_strided, got_strided, 2, 64, LARGEST / 4},
    {"message-rate", message_rate, rewrite, got_window, WINDOW, 1, 65536},
    {"allreduce", allreduce, rewrite, got_sum, 1, 8, LARGEST},
    {"broadcast", broadcast, rewrite, got_roots, 2, 1, LARGEST},
    {"all-to-all", all_to_all, rewrite_blocks, got_blocks, 1, 1, LARGEST},
    {"put", put, rewrite, was_put, 1, 1, LARGEST},
    {"get", get, rewrite_exposed, got_peers, 1, 1, LARGEST},
};

static void run_size(const struct sweep *sweep) {
    MPI_Type_vector(bytes / BLOCK, BLOCK, 2 * BLOCK, MPI_BYTE, &strided);
    MPI_Type_commit(&strided);
    for (int rewritten = 0; rewritten < 2; rewritten++) {
        memset(incoming, 0, 2 * (size_t)bytes);
        sweep->rewrite(0);
        struct trial trial = {
            .name = sweep->name,
            .variant = rewritten ? "rewritten" : "untouched",
            .x = bytes,
            .operations_per_step = sweep->operations_per_step,
            .step = sweep->step,
            .prepare = rewritten ? sweep->rewrite : NULL,
            .prepare_apart = bytes > SMALL || sweep->step == get,
        };
        long last = measure(&trial, BATCH_SECONDS);
        require(sweep->is_right(rewritten ? last : 0), sweep->name);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Type_free(&strided);
}

static char *touched_pages(size_t count) {
    char *pages = aligned_alloc(4096, count);
    require(pages != NULL, "there is memory for the buffers");
    return memset(pages, 1, count);
}

int main(int argc, char **argv) {
    static const int sizes[] = {1,    8,     64,    256,     1024,    4096,    4104,
                                8192, 16384, 65536, 1 << 18, 1 << 20, 4 << 20, LARGEST};
    start();
    start_distances();
    require(ranks % 2 == 0, "the number of ranks is even");
    is_lower = rank < ranks / 2;
    peer = (rank + ranks / 2) % ranks;
    outgoing = touched_pages(2 * (size_t)LARGEST);
    incoming = touched_pages(2 * (size_t)LARGEST);
    MPI_Win_allocate(LARGEST, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &window);
    memset(exposed, 0, LARGEST);
    MPI_Win_lock_all(0, window);
    bytes = SMALL; // The libraries set up their queues as messages first pass through them.
    time_steps(&(struct trial){.step = ping_pong}, WARM_UP_STEPS);
    for (const struct sweep *sweep = sweeps; sweep < sweeps + sizeof sweeps / sizeof *sweeps;
         sweep++) {
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            bytes = sizes[i];
            bool chosen = (argc < 2 || strstr(argv[1], sweep->name)) &&
                          (argc < 3 || strtol(argv[2], NULL, 10) == bytes);
            bool fits = sweep->step != all_to_all || bytes <= 2 * LARGEST / ranks;
            if (chosen && fits && bytes >= sweep->smallest && bytes <= sweep->largest)
                run_size(sweep);
        }
    }
    measure(&(struct trial){"barrier", "-", 0, 1, barrier_step, NULL, false}, BATCH_SECONDS);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    stop_distances();
    return MPI_Finalize();
}
