// SPDX-License-Identifier: LGPL-3.0-or-later
// Each sender writes its records into a *parcel*, and gives that to its leader. The leader sorts
// them into bundles, and the bundles that it gets into a parcel for each receiver.
//
// Records are ordered by node, from the own one on and round. A bundle has them by receiver, and
// then by sender.
#include "mpi-shim/collective/bundles.h"

#include "mpi-shim/collective/spares.h"

#include <sys/param.h>

typedef uint16_t record_size;

enum {
    FOLLOWS = UINT16_MAX,
    // Copying a block three more times must cost less than a message.
    LARGEST_BLOCK = 16 << 10,
    // In a large team the blocks are smaller, so that a parcel is of about this size at most.
    PARCEL_BYTES = 1 << 20,
    ALWAYS_SMALL = 64,
    NODES_PER_BATCH = MOST_OPEN_MESSAGES / 2,
};

// Whoever is given one discards it.
struct parcel {
    size_t bytes;
    union {
        char few[24];
        char *many;
    };
};

struct bundles {
    struct circle leaders;
    size_t largest_block;
    struct parcel own;
    bool *has_come; // By member.
    // For the leader.
    struct parcel *parcels; // By local member.
    char **cursors;         // Likewise.
    struct span *outgoing;  // By distance ahead.
    struct span *incoming;  // By distance ahead. The first is the first outgoing one.
};

// The members of one node that send, or those that receive.
struct party {
    const int *members;
    int count;
};

static char *records_of(struct parcel *parcel) {
    return parcel->bytes <= sizeof parcel->few ? parcel->few : parcel->many;
}

// glibc would keep a smaller block for the next malloc of the rank that frees it. That rank's
// blocks would then lie in two arenas, too far apart for programs that subtract them into an int.
static char *open_parcel(struct parcel *parcel, size_t bytes) {
    enum {
        BEYOND_THREAD_CACHE = 1088
    };
    parcel->bytes = bytes;
    if (bytes > sizeof parcel->few)
        parcel->many = spare_take(MAX(bytes, BEYOND_THREAD_CACHE));
    return records_of(parcel);
}

static void discard_parcel(const struct parcel *parcel) {
    if (parcel->bytes > sizeof parcel->few)
        spare_keep(parcel->many);
}

static int position_ahead(const struct plan *plan, int distance) {
    const struct node_map *map = plan->spread->map;
    int position = map->own + distance;
    return position < map->count ? position : position - map->count;
}

static inline struct party party_at(const struct plan *plan, int distance, bool is_root_alone) {
    const struct node_map *map = plan->spread->map;
    const struct circle *leaders = &plan->bundles->leaders;
    int position = position_ahead(plan, distance);
    if (is_root_alone)
        return (struct party){&leaders->root, position == leaders->root_position};
    return (struct party){map->members + map->starts[position],
                          map->starts[position + 1] - map->starts[position]};
}

static struct party senders_at(const struct plan *plan, int distance) {
    return party_at(plan, distance, plan->collective->kind == SCATTER);
}

static struct party receivers_at(const struct plan *plan, int distance) {
    return party_at(plan, distance, plan->collective->kind == GATHER);
}

bool has_left_in_bundle(const struct plan *plan, int member, size_t bytes) {
    return plan->bundles && bytes <= plan->bundles->largest_block &&
           member != plan->spread->whole.rank;
}

bool has_come_in_bundle(const struct plan *plan, int member) {
    return plan->bundles && plan->bundles->has_come && plan->bundles->has_come[member];
}

// Returns whether the record holds its block, and steps over it.
static bool read_record(char **cursor, struct span *block) {
    record_size size;
    memcpy(&size, *cursor, sizeof size);
    *block = span_of_bytes(*cursor + sizeof size, size == FOLLOWS ? 0 : size);
    *cursor = block->base + block->bytes;
    return size != FOLLOWS;
}

static size_t bytes_of_records(char *start, int count) {
    char *end = start;
    for (int i = 0; i < count; i++)
        read_record(&end, &(struct span){0});
    return end - start;
}

// Returns the end of the copy.
static char *take_records(char *to, char **cursor, int count) {
    size_t bytes = bytes_of_records(*cursor, count);
    *cursor += bytes;
    return mempcpy(to, *cursor - bytes, bytes);
}

// Returns their bytes. Without a parcel it only counts them.
static size_t write_records(const struct plan *plan, char *parcel) {
    struct span all = span_of_bytes(parcel, 0);
    for (int distance = 0; distance < plan->spread->map->count; distance++) {
        struct party receivers = receivers_at(plan, distance);
        for (int i = 0; i < receivers.count; i++) {
            int member = receivers.members[i];
            struct span block =
                block_of(&plan->collective->input, plan->collective->kind == GATHER ? 0 : member);
            record_size size =
                has_left_in_bundle(plan, member, block.bytes) ? block.bytes : FOLLOWS;
            size_t bytes = size == FOLLOWS ? 0 : size;
            if (parcel) {
                memcpy(parcel + all.bytes, &size, sizeof size);
                span_copy(&all, all.bytes + sizeof size, &block, 0, bytes);
            }
            all.bytes += sizeof size + bytes;
        }
    }
    return all.bytes;
}

static bool pack_parcel(struct plan *plan, const struct move *move) {
    (void)move;
    write_records(plan, open_parcel(&plan->bundles->own, write_records(plan, NULL)));
    return true;
}

static bool sort_into_bundles(struct plan *plan, const struct move *move) {
    (void)move;
    struct bundles *bundles = plan->bundles;
    struct parcel *parcels = plan->collective->kind == SCATTER ? &bundles->own : bundles->parcels;
    int senders = senders_at(plan, 0).count;
    size_t bytes = 0;
    for (int i = 0; i < senders; i++) {
        bytes += parcels[i].bytes;
        bundles->cursors[i] = records_of(&parcels[i]);
    }
    char *end = plan_allocate(plan, bytes);
    for (int distance = 0; distance < bundles->leaders.count; distance++) {
        char *start = end;
        for (int receiver = receivers_at(plan, distance).count; receiver > 0; receiver--)
            for (int i = 0; i < senders; i++)
                end = take_records(end, &bundles->cursors[i], 1);
        bundles->outgoing[distance] = span_of_bytes(start, end - start);
    }
    for (int i = 0; i < senders; i++)
        discard_parcel(&parcels[i]);
    bundles->incoming[0] = bundles->outgoing[0];
    return true;
}

// Room for the largest that may come. What stays untouched takes no memory.
static void make_room_for_bundles(struct plan *plan) {
    struct bundles *bundles = plan->bundles;
    size_t per_sender =
        receivers_at(plan, 0).count * (sizeof(record_size) + bundles->largest_block);
    size_t bytes = 0;
    for (int distance = 1; distance < bundles->leaders.count; distance++)
        bytes += senders_at(plan, distance).count * per_sender;
    char *end = plan_allocate(plan, bytes);
    for (int distance = 1; distance < bundles->leaders.count; distance++) {
        bundles->incoming[distance] =
            span_of_bytes(end, senders_at(plan, distance).count * per_sender);
        end += bundles->incoming[distance].bytes;
    }
}

static int leader_ahead(const struct plan *plan, int distance) {
    return member_at(&plan->bundles->leaders, position_ahead(plan, distance));
}

static bool exchange_bundles(struct plan *plan, const struct move *move) {
    (void)move;
    const struct bundles *bundles = plan->bundles;
    int others = bundles->leaders.count - 1;
    while (messages_are_done(plan)) {
        int end = MIN(plan->round + NODES_PER_BATCH, others);
        if (plan->round == end)
            return true;
        for (; plan->round < end; plan->round++) {
            int ahead = plan->round + 1;
            int behind = others - plan->round;
            if (bundles->incoming[behind].bytes > 0)
                start_receive(plan, leader_ahead(plan, behind), bundles->incoming[behind]);
            if (bundles->outgoing[ahead].bytes > 0)
                start_send(plan, leader_ahead(plan, ahead), bundles->outgoing[ahead]);
        }
    }
    return false;
}

static bool sort_into_parcels(struct plan *plan, const struct move *move) {
    (void)move;
    struct bundles *bundles = plan->bundles;
    struct parcel *parcels = plan->collective->kind == GATHER ? &bundles->own : bundles->parcels;
    int receivers = receivers_at(plan, 0).count;
    for (struct parcel *parcel = parcels; parcel < parcels + receivers; parcel++) {
        size_t bytes = 0;
        for (int distance = 0; distance < bundles->leaders.count; distance++)
            bytes += bytes_of_records(bundles->incoming[distance].base,
                                      senders_at(plan, distance).count);
        char *end = open_parcel(parcel, bytes);
        for (int distance = 0; distance < bundles->leaders.count; distance++)
            end = take_records(end, &bundles->incoming[distance].base,
                               senders_at(plan, distance).count);
    }
    return true;
}

static bool unpack_parcel(struct plan *plan, const struct move *move) {
    (void)move;
    struct bundles *bundles = plan->bundles;
    bundles->has_come = plan_allocate(plan, plan->spread->whole.size * sizeof(bool));
    char *cursor = records_of(&bundles->own);
    for (int distance = 0; distance < bundles->leaders.count; distance++) {
        struct party senders = senders_at(plan, distance);
        for (int i = 0; i < senders.count; i++) {
            struct span block;
            bundles->has_come[senders.members[i]] = read_record(&cursor, &block);
            if (bundles->has_come[senders.members[i]])
                store_block(plan->collective, senders.members[i], &block);
        }
    }
    discard_parcel(&bundles->own);
    return true;
}

static void plan_leading(struct plan *plan) {
    make_room_for_bundles(plan);
    plan_move(plan, (struct move){.make = sort_into_bundles});
    plan_move(plan, (struct move){.make = exchange_bundles});
    plan_move(plan, (struct move){.make = sort_into_parcels});
}

static struct bundles *create_bundles(struct plan *plan) {
    struct circle leaders = circle_of_leaders(plan, plan->collective->root);
    size_t parcels = leaders.position == NOBODY ? 0 : plan->spread->local.size;
    size_t nodes = leaders.position == NOBODY ? 0 : leaders.count;
    struct bundles *bundles =
        plan_allocate(plan, sizeof *bundles + parcels * (sizeof(struct parcel) + sizeof(char *)) +
                                2 * nodes * sizeof(struct span));
    size_t share = PARCEL_BYTES / plan->spread->whole.size;
    *bundles = (struct bundles){leaders, MAX(ALWAYS_SMALL, MIN(share, LARGEST_BLOCK)),
                                .parcels = (struct parcel *)(bundles + 1)};
    bundles->cursors = (char **)(bundles->parcels + parcels);
    bundles->outgoing = (struct span *)(bundles->cursors + parcels);
    bundles->incoming = bundles->outgoing + nodes;
    return bundles;
}

void plan_bundles(struct plan *plan) {
    const struct collective *collective = plan->collective;
    if (comm_is_inter(collective->comm) || plan->spread->map->count == plan->spread->whole.size)
        return;
    struct bundles *bundles = plan->bundles = create_bundles(plan);
    int leader = bundles->leaders.local_leader;
    bool is_root = plan->spread->whole.rank == collective->root;
    struct span own = span_of_bytes(&bundles->own, sizeof bundles->own);
    struct span first = span_of_bytes(bundles->parcels, own.bytes);
    if (collective->kind != SCATTER || is_root)
        plan_move(plan, (struct move){.make = pack_parcel});
    if (collective->kind != SCATTER)
        plan_local_gather(plan, leader, own, (struct blocks){first, .step = (ptrdiff_t)own.bytes});
    if (bundles->leaders.position != NOBODY)
        plan_leading(plan);
    if (collective->kind != GATHER)
        plan_local_scatter(plan, leader, first, own);
    if (collective->kind != GATHER || is_root)
        plan_move(plan, (struct move){.make = unpack_parcel});
}
