// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/inventory.h"

#include "runtime/share/program/regions.h"
#include "runtime/share/program/rows.h"
#include "runtime/share/protocol.h"
#include "tools/collector/log.h"

#include <sys/param.h>

enum {
    MOST_CHUNKS = 256,  // Of a block. More are sampled.
    LISTED_BLOCKS = 256 // Of an object, and then only large ones.
};

struct inventory {
    const struct ledger *ledger;
    const struct block *block;
    struct raw_parts *parts; // Or NULL.
    struct raw_contents whole;

    size_t stride; // One chunk in so many is logged.
    size_t chunk_start;
    struct raw_contents chunk;
};

static bool is_row_of_table(const struct block *block) {
    return block->size < SMALLEST_REGION && !block->object->symbol && !is_mapping(block);
}

// hlsshare lays rows end to end, so they merge only with the same rows of other ranks.
static void end_chunk(struct inventory *inventory) {
    const struct block *block = inventory->block;
    bool is_row = is_row_of_table(block);
    size_t number = inventory->chunk_start / CHUNK_SIZE + (is_row ? block->ordinal : 0);
    size_t size = MIN(block->size - inventory->chunk_start, (size_t)CHUNK_SIZE);
    struct raw_contents contents = inventory->chunk;
    inventory->chunk = (struct raw_contents){0};
    if (contents.bytes == 0 || number % inventory->stride != 0)
        return;
    bool can_merge = contents.bytes == size && !block->is_of_file &&
                     (!is_row || (block->ordinal + 1) * block->size > FIRST_THRESHOLD);
    // Under hlsshare, pointers to code and globals are equal, while those to the heap may not be.
    struct raw_hash hash = contents.whole;
    uint64_t fingerprint = (hash.masked == hash.translated ? hash.masked : hash.plain) *
                           (is_row ? mix(block->ordinal, 1) | 1 : 1);
    struct raw_chunk chunk = {block->object->key, can_merge ? fingerprint : 0,
                              contents.bytes * inventory->stride, inventory->ledger->epoch,
                              inventory->ledger->rank};
    append_entry(RAW_CHUNK, &chunk, sizeof chunk, NULL);
}

static void add_piece(size_t offset, const struct raw_contents *piece, void *context) {
    struct inventory *inventory = context;
    if (offset - inventory->chunk_start >= CHUNK_SIZE) {
        end_chunk(inventory);
        inventory->chunk_start = offset & -CHUNK_SIZE;
    }
    add_contents(&inventory->chunk, piece);
    add_contents(&inventory->whole, piece);
    if (inventory->parts)
        add_contents(&inventory->parts->slices[offset >> inventory->parts->shift], piece);
}

// As a vector leaves it behind.
static bool is_outgrown(const struct block *block) {
    const struct object *object = block->object;
    return object->blocks == 2 && block->ordinal + 2 == object->allocations &&
           object->latest_size > block->size;
}

static void list_block(const struct reading *reading, const struct block *block,
                       struct raw_hash hash) {
    struct object *object = block->object;
    if (object->symbol || !hash.plain || (reading->is_surely_allocated && is_outgrown(block)))
        return;
    if (block->size < (block->ordinal < LISTED_BLOCKS ? SMALLEST_ROW : LARGE_BLOCK))
        object->entry->has_unlisted_blocks = true;
    else
        append_entry(RAW_BLOCK, &(struct raw_block){object->key, reading->ledger->rank, hash},
                     sizeof(struct raw_block), NULL);
}

static void take_whole_inventory(const struct reading *reading, const struct block *block,
                                 struct raw_contents *sum, struct raw_parts *parts) {
    struct inventory inventory = {reading->ledger, block, .parts = parts};
    inventory.stride = is_row_of_table(block) ? howmany(CHUNK_SIZE, block->size)
                                              : howmany(block->size, MOST_CHUNKS * CHUNK_SIZE);
    digest_block(reading, block, sum, add_piece, &inventory);
    end_chunk(&inventory);
    list_block(reading, block, inventory.whole.whole);
}

static void take_with_parts(const struct reading *reading, const struct block *block,
                            struct raw_contents *sum) {
    struct raw_parts parts = {.key = block->object->key,
                              .rank = reading->ledger->rank,
                              .shift = slice_shift(block->size)};
    take_whole_inventory(reading, block, sum, &parts);
    append_entry(RAW_PARTS, &parts, sizeof parts, NULL);
}

void take_inventory(const struct reading *reading, const struct block *block,
                    struct raw_contents *sum) {
    if (block->size < (block->object->symbol ? CHUNK_SIZE : SMALLEST_ROW)) {
        uint64_t before = sum->whole.plain;
        digest_block(reading, block, sum, NULL, NULL);
        list_block(reading, block, (struct raw_hash){.plain = sum->whole.plain - before});
    } else if (block->object->allocations == 1 && block->size >= LEAST_SLICED) {
        take_with_parts(reading, block, sum);
    } else {
        take_whole_inventory(reading, block, sum, NULL);
    }
}
