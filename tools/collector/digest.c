// SPDX-License-Identifier: LGPL-3.0-or-later
// A block is hashed in *pieces* of a page's length. Each hash is mixed with the piece's position
// and the results are added, so blocks can be read in any order and at different times, and a piece
// of zeros, which adds nothing, equals one that was never touched.
//
// Equal structures hold different addresses on different ranks. So a piece is hashed a second time
// if it has pointers, with each replaced by what it means: this offset in the nth block of that
// object.
#include "tools/collector/digest.h"

#include "arch.h"

#include <string.h>
#include <sys/param.h>
#include <xxhash.h>

#if __has_include(HLS_XXHASH_DISPATCH)
#include HLS_XXHASH_DISPATCH
#endif

enum {
    WORDS = HLS_PAGE_SIZE / sizeof(uint64_t),
    // The sample is the start of an object's first blocks, and one piece in so many of the rest.
    SAMPLED_START = 16,
    SAMPLE_PERIOD = 32,
    // Linux puts programs, heaps and mappings between 1 and 8 times this power of two.
    ADDRESS_BITS = 44,
    LARGEST_UNASKED = 4 * HLS_PAGE_SIZE,
    ASKED_AHEAD = 16 * HLS_PAGE_SIZE, // Past the end of a block, for those that follow.
    LINE = 64,
    FETCHED_AHEAD = 8 * LINE,
};

typedef uint64_t word __attribute__((aligned(1), may_alias));

// What the latest pointer led into.
struct target {
    uintptr_t start;
    size_t size;
    uint64_t identity;
};

struct translator {
    struct ledger *ledger;
    struct object *holder;
    struct target latest;
};

// Has the top bit set for a likely address. It has no comparison, which SSE2 lacks for words.
static inline uint64_t address_sign(uint64_t value) {
    uint64_t top = value >> ADDRESS_BITS;
    return -top & (top - 8);
}

// When the list is full, the first global takes its last slot.
static void note_holder(const struct translator *translator, struct object *held) {
    struct object *holder = translator->holder;
    if (held->symbol || held == holder)
        return;
    uint64_t *slot = held->entry->holders, *last = slot + RAW_HOLDERS - 1;
    while (slot < last && *slot && *slot != holder->key)
        slot++;
    if (*slot && (!holder->symbol || held->is_held_by_global))
        return;
    *slot = holder->key;
    entry_of(translator->ledger, holder)->is_holder = true;
    held->is_held_by_global |= holder->symbol != NULL;
}

static bool find_target(struct translator *translator, uintptr_t address) {
    const struct ledger *ledger = translator->ledger;
    for (int i = 0; i < ledger->image_count; i++) {
        const struct image *image = &ledger->images[i];
        if (address - image->start < image->size) {
            translator->latest =
                (struct target){image->start, image->size, image->module->identity};
            return true;
        }
    }
    // A pointer to the end of a block is the block's too.
    const struct block *block = block_at(ledger, address) ?: block_at(ledger, address - 1);
    if (!block)
        return false;
    note_holder(translator, block->object);
    translator->latest =
        (struct target){block->start, block->size, mix(block->object->key, block->ordinal)};
    return true;
}

static uint64_t hash_translated(struct translator *translator, const void *piece, size_t size) {
    uint64_t words[WORDS];
    memcpy(words, piece, size);
    for (size_t i = 0; i < size / sizeof *words; i++) {
        if (address_sign(words[i]) >> 63 &&
            (words[i] - translator->latest.start < translator->latest.size ||
             find_target(translator, words[i])))
            words[i] += translator->latest.identity - translator->latest.start;
    }
    return XXH3_64bits(words, size);
}

HLS_WITH_WIDE_VECTORS static void survey(const char *piece, size_t size, bool *has_data,
                                         bool *has_pointers) {
    uint64_t bits = 0, signs = 0;
    const word *words = (const word *)piece;
    for (size_t i = 0; i < size / sizeof *words; i++) {
        bits |= words[i];
        signs |= address_sign(words[i]);
    }
    for (size_t i = size - size % sizeof *words; i < size; i++)
        bits |= (unsigned char)piece[i];
    *has_data = bits != 0;
    *has_pointers = signs >> 63;
}

static struct raw_hash hash_piece(struct translator *translator, const char *piece, size_t size,
                                  uint64_t position) {
    bool has_data, has_pointers;
    survey(piece, size, &has_data, &has_pointers);
    if (!has_data)
        return (struct raw_hash){0};
    uint64_t plain = XXH3_64bits(piece, size);
    uint64_t translated = has_pointers ? hash_translated(translator, piece, size) : plain;
    return (struct raw_hash){mix(plain, position), mix(translated, position)};
}

// How many pieces this one stands for in the sample, or 0 if it is not in it.
static size_t weight_in_sample(size_t ordinal, size_t number) {
    if (ordinal < SAMPLED_START && number < SAMPLED_START)
        return 1;
    return (ordinal + number) % SAMPLE_PERIOD == 0 ? SAMPLE_PERIOD : 0;
}

// The processor's own prefetching stops at the end of each page, and needs a few lines to resume.
static void prefetch_next_page(uintptr_t address) {
    for (size_t offset = 0; offset < FETCHED_AHEAD; offset += LINE)
        __builtin_prefetch((const char *)roundup(address, HLS_PAGE_SIZE) + HLS_PAGE_SIZE + offset,
                           0, 2);
}

// The state of a piece's first page, or of its last if that one alone exists.
static enum page_state state_of_piece(const struct reading *reading, const struct block *block,
                                      uintptr_t start, size_t size) {
    if (reading->is_surely_allocated && block->size <= LARGEST_UNASKED)
        return PAGE_OWN;
    uintptr_t end = block->start + block->size + ASKED_AHEAD;
    enum page_state state = state_of_page(reading->pages, start, end);
    if (state == PAGE_ABSENT && state_of_page(reading->pages, start + size - 1, end) != PAGE_ABSENT)
        return PAGE_BORROWED;
    const struct symbol *symbol = block->object->symbol;
    return state == PAGE_ABSENT && symbol && symbol->is_in_file ? PAGE_BORROWED : state;
}

void digest_block(const struct reading *reading, const struct block *block,
                  struct raw_contents *sum, struct raw_parts *parts) {
    struct translator translator = {.ledger = reading->ledger, .holder = block->object};
    for (size_t offset = 0; offset < block->size; offset += HLS_PAGE_SIZE) {
        size_t size = MIN(block->size - offset, HLS_PAGE_SIZE);
        size_t weight = weight_in_sample(block->ordinal, offset / HLS_PAGE_SIZE);
        if (!weight && !reading->is_whole)
            continue;
        enum page_state state = state_of_piece(reading, block, block->start + offset, size);
        if (state == PAGE_ABSENT)
            continue;
        if (reading->is_whole && size == HLS_PAGE_SIZE)
            prefetch_next_page(block->start + offset);
        struct raw_contents piece = {.whole = hash_piece(&translator,
                                                         (const char *)block->start + offset, size,
                                                         mix(block->ordinal, offset))};
        if (state == PAGE_OWN)
            piece.bytes = reading->is_whole ? size : size * weight;
        if (weight)
            piece.sample = piece.whole;
        add_contents(sum, &piece);
        if (parts)
            add_contents(&parts->slices[offset >> parts->shift], &piece);
    }
}

void add_contents(struct raw_contents *sum, const struct raw_contents *more) {
    sum->sample.plain += more->sample.plain;
    sum->sample.translated += more->sample.translated;
    sum->whole.plain += more->whole.plain;
    sum->whole.translated += more->whole.translated;
    sum->bytes += more->bytes;
}
