// SPDX-License-Identifier: LGPL-3.0-or-later
// A block is hashed in *pieces* of a page's length. Each hash is mixed with the piece's position
// and the results are added, so blocks can be read in any order and at different times, and a piece
// of zeros, which adds nothing, equals one that was never touched.
//
// Equal structures hold different addresses on different ranks. So a piece is hashed a second time
// if it has pointers, with each replaced by what it means: this offset in the nth block of that
// object. That is kept as two terms, so that the first still matches where the ranks have allocated
// the targets in different lines.
#include "tools/collector/digest.h"

#include "arch.h"
#include "tools/collector/shadow.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <xxhash.h>

#if __has_include(HLS_XXHASH_DISPATCH)
#include HLS_XXHASH_DISPATCH
#endif

enum {
    WORDS = HLS_PAGE_SIZE / sizeof(uint64_t),
    // Linux puts programs, heaps and mappings between 1 and 8 times this power of two.
    ADDRESS_BITS = 44,
    LARGEST_UNASKED = 4 * HLS_PAGE_SIZE,
    ASKED_AHEAD = 16 * HLS_PAGE_SIZE, // Past the end of a block, for those that follow.
    GLANCED_PAGES = 64,
    LINE = 64,
    FETCHED_AHEAD = 8 * LINE,
};

typedef uint64_t word __attribute__((aligned(1), may_alias));

// What the latest pointer led into.
struct target {
    uintptr_t start;
    size_t size;
    uint64_t identity;
    bool is_heap;
};

struct translator {
    struct ledger *ledger;
    struct object *holder;
    struct target latest;
    struct span low_heap;
};

uintptr_t low_heap_start;

// Has the top bit set for a likely address. It has no comparison, which SSE2 lacks for words.
static inline uint64_t address_sign(uint64_t value, struct span low_heap) {
    uint64_t top = value >> ADDRESS_BITS;
    return (-top & (top - 8)) | (~(value - low_heap.start) & (value - low_heap.end) & ~value);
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

static inline bool aim_at(struct translator *translator, const struct block *block) {
    note_holder(translator, block->object);
    translator->latest = (struct target){block->start, block->size,
                                         mix(block->object->key, block->ordinal), .is_heap = true};
    return true;
}

// A live block goes before one that has been freed.
static bool find_in_heap(struct translator *translator, uintptr_t address) {
    struct block small;
    bool is_small = find_small_block(translator->ledger, address, &small);
    const struct block *block =
        is_small && small.is_live ? NULL : block_at(translator->ledger, address);
    if (is_small && !(block && block->is_live))
        block = &small;
    return block && !block->object->symbol && aim_at(translator, block);
}

static bool find_in_images(struct translator *translator, uintptr_t address) {
    const struct ledger *ledger = translator->ledger;
    for (int i = 0; i < ledger->image_count; i++) {
        const struct image *image = &ledger->images[i];
        if (address - image->start < image->size) {
            translator->latest = (struct target){image->start, image->size, image->module->identity,
                                                 .is_heap = false};
            return true;
        }
    }
    return false;
}

// Returns what stands for the word in the masked hash, and adds to `meanings` what that leaves out.
// A pointer to the end of a block is the block's too.
static inline uint64_t mask(struct translator *translator, uint64_t value, size_t position,
                            uint64_t *meanings) {
    const struct target *target = &translator->latest;
    if (!(address_sign(value, translator->low_heap) >> 63) ||
        !(value - target->start < target->size || find_in_heap(translator, value) ||
          find_in_images(translator, value) || find_in_heap(translator, value - 1)))
        return value;
    uint64_t meaning = target->identity + value - target->start;
    if (!target->is_heap)
        return meaning;
    *meanings += mix(position + 1, meaning);
    return MIX_FACTOR;
}

HLS_WITH_WIDE_VECTORS static void survey(const char *piece, size_t size, struct span low_heap,
                                         bool *has_data, bool *has_pointers) {
    uint64_t bits = 0, signs = 0;
    const word *words = (const word *)piece;
    for (size_t i = 0; i < size / sizeof *words; i++) {
        bits |= words[i];
        signs |= address_sign(words[i], low_heap);
    }
    for (size_t i = size - size % sizeof *words; i < size; i++)
        bits |= (unsigned char)piece[i];
    *has_data = bits != 0;
    *has_pointers = signs >> 63;
}

static struct raw_hash hash_long(struct translator *translator, const char *piece, size_t size) {
    bool has_data, has_pointers;
    survey(piece, size, translator->low_heap, &has_data, &has_pointers);
    if (!has_data)
        return (struct raw_hash){0};
    uint64_t plain = XXH3_64bits(piece, size);
    if (!has_pointers)
        return (struct raw_hash){plain, plain, plain};
    uint64_t words[WORDS], meanings = 0;
    memcpy(words, piece, size);
    for (size_t i = 0; i < size / sizeof *words; i++)
        words[i] = mask(translator, words[i], i, &meanings);
    uint64_t masked = XXH3_64bits(words, size);
    return (struct raw_hash){plain, masked + meanings, masked};
}

// Half of `mix`, which is enough for a chain.
static inline uint64_t fold(uint64_t hash, uint64_t value) {
    hash = (hash + value) * MIX_FACTOR;
    return hash ^ hash >> 32;
}

static inline struct raw_hash hash_short(struct translator *translator, const char *piece,
                                         size_t size) {
    struct raw_hash hash = {0};
    for (size_t offset = 0; offset < size; offset += sizeof(word)) {
        uint64_t value = 0;
        if (offset + sizeof value <= size)
            value = *(const word *)(piece + offset);
        else
            for (size_t i = offset; i < size; i++)
                value = value << 8 | (unsigned char)piece[i];
        hash.plain = fold(hash.plain, value);
        hash.masked = fold(hash.masked, mask(translator, value, offset, &hash.translated));
    }
    hash.translated += hash.masked;
    return hash;
}

// A large block equals one that has more zeros at its end.
static struct raw_hash hash_padded(struct translator *translator, const char *piece, size_t size) {
    char page[HLS_PAGE_SIZE];
    memset(mempcpy(page, piece, size), 0, sizeof page - size);
    return hash_long(translator, page, sizeof page);
}

static struct raw_hash hash_piece(struct translator *translator, const char *piece, size_t size,
                                  size_t offset) {
    struct raw_hash hash = offset > 0 && size < HLS_PAGE_SIZE ? hash_padded(translator, piece, size)
                           : size <= LARGEST_SHORT            ? hash_short(translator, piece, size)
                                                              : hash_long(translator, piece, size);
    if (!hash.plain || offset == 0)
        return hash;
    return (struct raw_hash){mix(offset, hash.plain), mix(offset, hash.translated),
                             mix(offset, hash.masked)};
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
    if (reading->is_surely_allocated && block->size <= LARGEST_UNASKED && !is_mapping(block))
        return PAGE_OWN;
    uintptr_t end = block->start + block->size + ASKED_AHEAD;
    enum page_state state = state_of_page(reading->pages, start, end);
    if (state == PAGE_ABSENT && !block->is_of_file &&
        state_of_page(reading->pages, start + size - 1, end) != PAGE_ABSENT)
        return PAGE_BORROWED;
    if (block->is_of_file && state != PAGE_OWN)
        return PAGE_ABSENT;
    const struct symbol *symbol = block->object->symbol;
    return state == PAGE_ABSENT && symbol && symbol->is_in_file ? PAGE_BORROWED : state;
}

static inline void add_hash(struct raw_hash *sum, struct raw_hash more, uint64_t factor) {
    sum->plain += more.plain * factor;
    sum->translated += more.translated * factor;
    sum->masked += more.masked * factor;
}

static inline struct translator translator_for(const struct reading *reading,
                                               const struct block *block) {
    return (struct translator){
        reading->ledger, block->object,
        .low_heap = {low_heap_start, low_heap_start ? (uintptr_t)sbrk(0) : 0}};
}

static inline uint64_t factor_of(const struct block *block) {
    return mix(block->ordinal, 1) | 1;
}

void digest_short_block(const struct reading *reading, const struct block *block,
                        struct raw_contents *sum) {
    struct translator translator = translator_for(reading, block);
    struct raw_hash hash = hash_short(&translator, (const char *)block->start, block->size);
    add_hash(&sum->whole, hash, factor_of(block));
    if (weight_in_sample(block->ordinal, 0))
        add_hash(&sum->sample, hash, factor_of(block));
    sum->bytes += block->size;
}

void digest_block(const struct reading *reading, const struct block *block,
                  struct raw_contents *sum, piece_visitor *visit, void *context) {
    struct translator translator = translator_for(reading, block);
    uint64_t factor = factor_of(block);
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
        struct raw_hash hash =
            hash_piece(&translator, (const char *)block->start + offset, size, offset);
        size_t bytes = state != PAGE_OWN ? 0 : reading->is_whole ? size : size * weight;
        add_hash(&sum->whole, hash, factor);
        if (weight)
            add_hash(&sum->sample, hash, factor);
        sum->bytes += bytes;
        if (visit)
            visit(offset, &(struct raw_contents){.whole = hash, .bytes = bytes}, context);
    }
}

uint64_t glance_at(const struct block *block) {
    struct span low_heap = translator_for(&(struct reading){0}, block).low_heap;
    size_t stride = howmany(block->size, (size_t)GLANCED_PAGES * HLS_PAGE_SIZE) * HLS_PAGE_SIZE;
    uint64_t hash = 0;
    for (size_t page = 0; page < block->size; page += stride)
        for (size_t offset = page; offset < MIN(page + HLS_PAGE_SIZE, block->size);
             offset += sizeof(word)) {
            uint64_t value = 0;
            memcpy(&value, (const char *)block->start + offset,
                   MIN(sizeof value, block->size - offset));
            hash = fold(hash, address_sign(value, low_heap) >> 63 ? 1 : value);
        }
    return hash | 1;
}

void add_contents(struct raw_contents *sum, const struct raw_contents *more) {
    add_hash(&sum->sample, more->sample, 1);
    add_hash(&sum->whole, more->whole, 1);
    sum->bytes += more->bytes;
}
