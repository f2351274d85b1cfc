// SPDX-License-Identifier: LGPL-3.0-or-later
// Works in chunks that stay in the first-level cache. A chunk's inputs are all read before its
// outputs are written, so any of them may be the same memory.
#include "mpi-shim/collective/fold.h"

#include "runtime/job/memory.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    CHUNK_BYTES = 8192
};

struct fold {
    const struct collective *collective;
    MPI_Datatype type;
    bool is_plain; // A kernel can work on the buffers themselves.
    bool for_all;
    char *temporaries[2]; // Buffers of the type.
    ptrdiff_t low;        // Where their memory begins.
    size_t room;
    size_t first;
    size_t count;
};

// Another's read may have taken the member's own slot out of its cache. Only HLS data can have
// changed since it was staged.
static inline struct span operand_of(const struct collective *collective, int member) {
    const struct span *own = &collective->input.first;
    if (member == collective->team->member && !own->layout && !hls_is_shared(own->base))
        return *own;
    return read_operand(collective, member);
}

static inline char *fetch(const struct fold *fold, int source, char *temporary) {
    const struct collective *collective = fold->collective;
    struct span input = operand_of(collective, collective->sources.first + source);
    size_t offset = (collective->first_item + fold->first) * fold->type->size;
    if (__builtin_expect(collective->zeroed && collective->zeroed[source], false))
        return (char *)memset(temporary + fold->low, 0, fold->room) - fold->low;
    if (fold->is_plain)
        return input.base + offset;
    struct span room = span_of(temporary, fold->count, fold->type);
    span_copy(&room, 0, &input, offset, room.bytes);
    return temporary;
}

static inline void deliver(const struct fold *fold, const struct span *output, const char *items) {
    struct span result = span_of(items, fold->count, fold->type);
    size_t offset = fold->first * fold->type->size;
    if (output->base + offset != result.base)
        span_copy(output, offset, &result, 0, result.bytes);
}

static inline char *combine(const struct fold *fold, char *left, int source, char *destination) {
    const struct reducer *reducer = &fold->collective->reducer;
    char *temporary = fold->temporaries[source % 2];
    char *right = fetch(fold, source, temporary);
    if (!reducer->kernel) {
        reducer_apply(reducer, left, right, fold->count);
        return right;
    }
    reducer->kernel(destination ?: temporary, left, right, fold->count);
    return destination ?: temporary;
}

static void fold_prefixes(const struct fold *fold) {
    const struct collective *collective = fold->collective;
    char *before = NULL;
    for (int source = 0; source < collective->team->size; source++) {
        char *after = before ? combine(fold, before, source, NULL)
                             : fetch(fold, source, fold->temporaries[0]);
        char *prefix = collective->kind == SCAN ? after : before;
        if (prefix)
            deliver(fold, &slot_of(collective->team, source)->result, prefix);
        before = after;
    }
}

static inline void fold_chunk(const struct fold *fold) {
    const struct collective *collective = fold->collective;
    const struct team *team = collective->team;
    const struct span *main_output = &collective->output.first;
    if (fold->for_all && collective->kind == REDUCE)
        main_output = &slot_of(team, collective->outputs.first)->result;
    char *in_output = fold->is_plain ? main_output->base + fold->first * fold->type->size : NULL;
    char *items = fetch(fold, 0, fold->temporaries[0]);
    for (int source = 1; source < collective->sources.count; source++)
        items = combine(fold, items, source,
                        source + 1 == collective->sources.count ? in_output : NULL);
    deliver(fold, main_output, items);
    uintptr_t latest = collective->identity;
    for (int i = 0; fold->for_all && collective->kind == ALLREDUCE && i < collective->outputs.count;
         i++) {
        const struct slot *slot = slot_of(team, collective->outputs.first + i);
        if (collective->outputs.first + i == team->member ||
            (slot->output && (slot->output == latest || slot->output == collective->identity)))
            continue;
        deliver(fold, &slot->result, items);
        latest = slot->output;
    }
}

static bool is_plain(const struct reducer *reducer) {
    return reducer->kernel && reducer->type->extent == (ptrdiff_t)reducer->type->size;
}

static void fold_range(const struct collective *collective, size_t first, size_t count,
                       bool for_all) {
    MPI_Datatype type = collective->reducer.type;
    // A user's function may touch all of an item, padding too, and needs it aligned.
    ptrdiff_t low = MIN(type->lower_bound, type->true_lower_bound) & -(ptrdiff_t)HLS_CACHE_LINE;
    size_t item_room =
        MAX(type->lower_bound + type->extent, type->true_lower_bound + type->true_extent) - low;
    size_t per_chunk = count;
    if (type->extent <= 0 || item_room > CHUNK_BYTES)
        per_chunk = 1;
    else if ((count - 1) * type->extent + item_room > CHUNK_BYTES)
        per_chunk = 1 + (CHUNK_BYTES - item_room) / type->extent;

    _Alignas(HLS_CACHE_LINE) char small[2 * CHUNK_BYTES];
    size_t room = item_room > CHUNK_BYTES ? roundup(item_room, HLS_CACHE_LINE) : CHUNK_BYTES;
    char *memory = room > CHUNK_BYTES ? hls_resize(NULL, 2, room) : small;
    struct fold fold = {collective,
                        type,
                        is_plain(&collective->reducer),
                        for_all,
                        {memory - low, memory + room - low},
                        low,
                        room,
                        .first = first};
    for (; fold.first < first + count; fold.first += fold.count) {
        fold.count = MIN(per_chunk, first + count - fold.first);
        if (for_all && (collective->kind == SCAN || collective->kind == EXSCAN))
            fold_prefixes(&fold);
        else
            fold_chunk(&fold);
    }
    if (memory != small)
        free(memory);
}

// A few numbers take less time than setting up chunks.
static void fold_few(const struct collective *collective, size_t bytes) {
    _Alignas(max_align_t) char result[SLOT_BYTES];
    const char *left = operand_of(collective, collective->sources.first).base;
    for (int i = 1; i < collective->sources.count; i++, left = result)
        collective->reducer.kernel(result, left,
                                   operand_of(collective, collective->sources.first + i).base,
                                   collective->count);
    copy_bytes(collective->output.first.base, left, bytes);
}

void fold_for_self(const struct collective *collective, size_t first, size_t count) {
    const struct span *output = &collective->output.first;
    if (collective->kind == ALLREDUCE && is_plain(&collective->reducer) && !collective->zeroed &&
        output->bytes <= SLOT_BYTES)
        fold_few(collective, output->bytes);
    else if (count > 0 && collective->sources.count > 0 && collective->reducer.type->size > 0)
        fold_range(collective, first, count, false);
}

void fold_for_all(const struct collective *collective, size_t first, size_t count) {
    if (count > 0 && collective->reducer.type->size > 0)
        fold_range(collective, first, count, true);
}
