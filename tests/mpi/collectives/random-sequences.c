// SPDX-License-Identifier: GPL-3.0-or-later
// Random collectives, several in flight, on intra- and intercommunicators. Each rank works out what
// its buffers must hold afterwards, gaps included. Sizes lie around each change of method.
// ranks: 1 2 3 9 70
// hosts: 2+2 1+4+2 1+2+1+1+2
#include "tests/mpi/p2p/world.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    MOST_RANKS = 70,
    MOST_PENDING = 12,
    LAYOUTS = 3, // In layout n, an item is the last of n + 1 words.
};

enum kind {
    BARRIER,
    BCAST,
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLTOALL,
    REDUCE,
    ALLREDUCE,
    SCAN,
    EXSCAN,
    REDUCE_SCATTER,
    KINDS
};

struct team {
    MPI_Comm comm;
    int rank, size, peers;
    int side, peer_side; // They differ in an intercommunicator.
};

struct buffer {
    uint64_t *words, *expected;
    int length, layout;
    int counts[MOST_RANKS], places[MOST_RANKS], byte_places[MOST_RANKS];
    MPI_Datatype types[MOST_RANKS];
};

struct call {
    struct team team;
    enum kind kind;
    int number, count, root;
    int variant; // 1 for the v and 2 for the w form.
    bool is_root, is_peer, in_place, blocks, sums;
    int shares[MOST_RANKS];
    struct buffer in, out;
    MPI_Request request;
};

static unsigned long long seed = 1;
static MPI_Datatype layouts[LAYOUTS];
static MPI_Op composition;

// A word stands for the map x -> high * x + low, so the order of operands shows.
static uint64_t compose(uint64_t first, uint64_t second) {
    uint32_t factor = second >> 32;
    return (uint64_t)(factor * (uint32_t)(first >> 32)) << 32 |
           (uint32_t)(factor * (uint32_t)first + (uint32_t)second);
}

static void compose_items(void *first, void *second, int *count, MPI_Datatype *type) {
    int width = *type == layouts[0] ? 1 : *type == layouts[1] ? 2 : 3;
    for (int i = width - 1; i < *count * width; i += width)
        ((uint64_t *)second)[i] = compose(((uint64_t *)first)[i], ((uint64_t *)second)[i]);
}

static uint64_t value(const struct call *call, int side, int from, int to, int item) {
    uint64_t key = (((call->number * 2ULL + side) * 128 + from) * 128 + to) << 20 | item;
    key *= 0x9e3779b97f4a7c15U;
    return (key ^ key >> 29) | 1ULL << 32;
}

// The items that go from one rank to another. It is symmetric, as MPI_IN_PLACE needs.
static int count_between(const struct call *call, int from, int to) {
    return call->variant ? call->count * ((from + to + call->number) % 3) / 2 : call->count;
}

static void allocate(struct buffer *buffer, int blocks, bool backwards) {
    int items = 0;
    for (int i = 0; i < blocks; i++) {
        int block = backwards ? blocks - 1 - i : i;
        buffer->places[block] = items;
        buffer->byte_places[block] = items * (buffer->layout + 1) * (int)sizeof(uint64_t);
        buffer->types[block] = layouts[buffer->layout];
        items += buffer->counts[block] + backwards;
    }
    buffer->length = (items + 1) * (buffer->layout + 1);
    buffer->words = calloc(2 * (size_t)buffer->length, sizeof(uint64_t));
    buffer->expected = buffer->words + buffer->length;
}

static void expect(struct buffer *buffer, int block, int item, uint64_t word) {
    buffer->expected[(buffer->places[block] + item + 1) * (buffer->layout + 1) - 1] = word;
}

static void store(struct buffer *buffer, int block, int item, uint64_t word) {
    buffer->words[(buffer->places[block] + item + 1) * (buffer->layout + 1) - 1] = word;
    expect(buffer, block, item, word);
}

static void prepare_movement(struct call *call) {
    const struct team *team = &call->team;
    bool scatters = call->kind == SCATTER || call->kind == ALLTOALL;
    bool gathers = call->kind != SCATTER && call->kind != BCAST;
    bool rooted = call->kind <= SCATTER;
    bool sends = !rooted || (gathers ? call->is_peer : call->is_root);
    bool receives = !rooted || (gathers ? call->is_root : call->is_peer) ||
                    (call->kind == BCAST && call->is_root);
    int from = gathers ? team->rank : 0, to = scatters ? team->rank : 0;
    int outgoing = sends * (scatters ? team->peers : 1);
    int incoming = receives * (gathers ? team->peers : 1);
    for (int i = 0; i < outgoing; i++)
        call->in.counts[i] = count_between(call, from, i);
    for (int i = 0; i < incoming; i++)
        call->out.counts[i] = count_between(call, i, to);
    allocate(&call->in, outgoing, call->variant && scatters);
    allocate(&call->out, incoming, call->variant && gathers);
    for (int i = 0; i < outgoing; i++)
        for (int item = 0; item < call->in.counts[i]; item++) {
            uint64_t word = value(call, team->side, from, i, item);
            store(&call->in, i, item, word);
            if (call->kind == BCAST || (call->in_place && gathers))
                store(&call->out, scatters ? i : from, item, word);
        }
    bool is_written = gathers || (call->is_peer && !(scatters && call->in_place));
    for (int i = 0; i < incoming && is_written; i++)
        for (int item = 0; item < call->out.counts[i]; item++)
            expect(&call->out, i, item, value(call, team->peer_side, i, to, item));
}

static void prepare_reduction(struct call *call) {
    const struct team *team = &call->team;
    int first = 0, total = call->count, own = call->count;
    if (call->kind == REDUCE_SCATTER) {
        // The groups of an intercommunicator must come to the same total.
        bool is_inter = team->side != team->peer_side;
        int *shares = call->shares;
        total = 0;
        for (int i = 0; i < team->size; total += shares[i++]) {
            shares[i] = is_inter ? call->count * team->peers : count_between(call, i, 0);
            first += i < team->rank ? shares[i] : 0;
        }
        own = shares[team->rank];
    }
    call->out.layout = call->in.layout;
    call->in.counts[0] = call->out.counts[0] = total;
    allocate(&call->in, 1, false);
    allocate(&call->out, 1, false);
    for (int item = 0; item < total; item++)
        store(call->in_place ? &call->out : &call->in, 0, item,
              value(call, team->side, team->rank, 0, item));
    int sources = call->kind == SCAN ? team->rank + 1 : team->peers;
    if (call->kind == EXSCAN || call->kind == REDUCE)
        sources = call->kind == EXSCAN ? team->rank : call->is_root * sources;
    for (int item = 0; item < own && sources > 0; item++) {
        uint64_t result = value(call, team->peer_side, 0, 0, first + item);
        for (int source = 1; source < sources; source++) {
            uint64_t next = value(call, team->peer_side, source, 0, first + item);
            result = call->sums ? result + next : compose(result, next);
        }
        expect(&call->out, 0, item, result);
    }
    // MPI does not say what the rest of such a buffer holds.
    if (call->kind == REDUCE_SCATTER && call->in_place)
        call->out.length = own * (call->out.layout + 1);
    if (call->kind == EXSCAN && team->rank == 0)
        call->out.length = 0;
}

#define CALL(Name, Iname, ...)                               \
    (call->blocks ? MPI_##Name(__VA_ARGS__, call->team.comm) \
                  : MPI_##Iname(__VA_ARGS__, call->team.comm, &call->request))
#define ONE(side) side, call->side.counts[0], layouts[call->side.layout]
#define LISTED(side) side, call->side.counts, call->side.places, layouts[call->side.layout]
#define TYPED(side) side, call->side.counts, call->side.byte_places, call->side.types

static int start(struct call *call) {
    void *in = call->in_place && call->kind != SCATTER ? MPI_IN_PLACE : call->in.words;
    void *out = call->in_place && call->kind == SCATTER ? MPI_IN_PLACE : call->out.words;
    MPI_Datatype type = layouts[call->out.layout];
    MPI_Op op = call->sums ? MPI_SUM : composition;
    switch (call->kind) {
    case BCAST:
        return CALL(Bcast, Ibcast, out, call->count, type, call->root);
    case GATHER:
        return call->variant ? CALL(Gatherv, Igatherv, ONE(in), LISTED(out), call->root)
                             : CALL(Gather, Igather, ONE(in), ONE(out), call->root);
    case SCATTER:
        return call->variant ? CALL(Scatterv, Iscatterv, LISTED(in), ONE(out), call->root)
                             : CALL(Scatter, Iscatter, ONE(in), ONE(out), call->root);
    case ALLGATHER:
        return call->variant ? CALL(Allgatherv, Iallgatherv, ONE(in), LISTED(out))
                             : CALL(Allgather, Iallgather, ONE(in), ONE(out));
    case ALLTOALL:
        if (call->variant == 2)
            return CALL(Alltoallw, Ialltoallw, TYPED(in), TYPED(out));
        return call->variant ? CALL(Alltoallv, Ialltoallv, LISTED(in), LISTED(out))
                             : CALL(Alltoall, Ialltoall, ONE(in), ONE(out));
    case REDUCE:
        return CALL(Reduce, Ireduce, in, out, call->count, type, op, call->root);
    case ALLREDUCE:
        return CALL(Allreduce, Iallreduce, in, out, call->count, type, op);
    case SCAN:
        return CALL(Scan, Iscan, in, out, call->count, type, op);
    case EXSCAN:
        return CALL(Exscan, Iexscan, in, out, call->count, type, op);
    case REDUCE_SCATTER:
        return call->variant
                   ? CALL(Reduce_scatter, Ireduce_scatter, in, out, call->shares, type, op)
                   : CALL(Reduce_scatter_block, Ireduce_scatter_block, in, out, call->shares[0],
                          type, op);
    default:
        return call->blocks ? MPI_Barrier(call->team.comm)
                            : MPI_Ibarrier(call->team.comm, &call->request);
    }
}

static int choose_count(enum kind kind) {
    static const int edges[] = {1, 1, 2, 14, 64, 512, 1024, 4096, 20000};
    int count = edges[random_below(&seed, size > 9 ? 6 : size > 3 ? 8 : 9)];
    bool has_many_blocks = kind == ALLTOALL || kind == ALLGATHER || kind == REDUCE_SCATTER;
    if (random_below(&seed, 2) || (size > 9 && has_many_blocks))
        count /= size;
    return abs(count + (int)random_below(&seed, 3) - 1);
}

static void choose(struct call *call, const struct team *team, int number) {
    bool is_inter = team->side != team->peer_side;
    enum kind kind = random_below(&seed, KINDS);
    if (is_inter && (kind == SCAN || kind == EXSCAN))
        kind = ALLREDUCE;
    *call = (struct call){*team, kind, number, choose_count(kind), .request = MPI_REQUEST_NULL};
    call->variant = (int)random_below(&seed, 3) * (kind != BCAST);
    call->blocks = random_below(&seed, 2);
    call->sums = random_below(&seed, 2);
    // Ranks must agree on the type of a reduction only.
    int shift = kind >= REDUCE ? 0 : rank;
    call->in.layout = (int)(random_below(&seed, LAYOUTS) + shift) % LAYOUTS * !call->sums;
    call->out.layout = (int)(random_below(&seed, LAYOUTS) + shift / 2) % LAYOUTS * !call->sums;
    bool root_is_here = ((int)random_below(&seed, 2) == team->side) || !is_inter;
    call->root = (int)random_below(&seed, 1000) % (root_is_here ? team->size : team->peers);
    call->is_root = root_is_here && call->root == team->rank;
    call->is_peer = !is_inter || !root_is_here;
    if (!call->is_peer)
        call->root = call->is_root ? MPI_ROOT : MPI_PROC_NULL;
    bool has_root = kind == GATHER || kind == SCATTER || kind == REDUCE;
    call->in_place = random_below(&seed, 3) == 0 && !is_inter && (call->is_root || !has_root);
}

static void verify(const struct call *call, const struct buffer *buffer) {
    for (int i = 0; i < buffer->length; i++)
        if (buffer->words[i] != buffer->expected[i]) {
            fprintf(stderr, "rank %d, call %d of kind %d and count %d: word %d is wrong\n", rank,
                    call->number, call->kind, call->count, i);
            abort();
        }
    free(buffer->words);
}

static struct team team_of(MPI_Comm comm, int side, int peer_side) {
    struct team team = {comm, .side = side, .peer_side = peer_side};
    MPI_Comm_rank(comm, &team.rank);
    MPI_Comm_size(comm, &team.size);
    (side == peer_side ? MPI_Comm_size : MPI_Comm_remote_size)(comm, &team.peers);
    return team;
}

int main(int argc, char **argv) {
    start_world(MPI_THREAD_SINGLE);
    layouts[0] = MPI_UINT64_T;
    for (int i = 1; i < LAYOUTS; i++) {
        MPI_Type_create_subarray(1, (int[]){i + 1}, (int[]){1}, &i, MPI_ORDER_C, MPI_UINT64_T,
                                 &layouts[i]);
        MPI_Type_commit(&layouts[i]);
    }
    MPI_Op_create(compose_items, false, &composition);
    int side = rank % 3 == 1;
    MPI_Comm part, bridge = MPI_COMM_SELF;
    MPI_Comm_split(MPI_COMM_WORLD, side, side ? rank : rank > 0 ? -rank : -size, &part);
    if (size > 1)
        MPI_Intercomm_create(part, 0, MPI_COMM_WORLD, !side, 0, &bridge);
    struct team teams[] = {team_of(MPI_COMM_WORLD, 0, 0), team_of(part, 0, 0),
                           team_of(bridge, side, size > 1 ? !side : side)};
    static struct call calls[MOST_PENDING];
    int steps = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 6000 / (size + 3) + 100;
    for (int number = 0; number < steps;) {
        int pending = 1 + (int)random_below(&seed, MOST_PENDING);
        for (struct call *call = calls; call < calls + pending; call++) {
            choose(call, &teams[random_below(&seed, 4) % 3], number++);
            if (call->kind != BARRIER)
                (call->kind >= REDUCE ? prepare_reduction : prepare_movement)(call);
            CHECK_EQUAL(MPI_SUCCESS, start(call));
        }
        for (int i = 0; i < pending; i++) {
            struct call *call = &calls[rank % 2 ? i : pending - 1 - i];
            MPI_Wait(&call->request, MPI_STATUS_IGNORE);
            verify(call, &call->in);
            verify(call, &call->out);
        }
    }
    return MPI_Finalize();
}
