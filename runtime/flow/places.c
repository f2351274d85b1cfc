// SPDX-License-Identifier: LGPL-3.0-or-later
// How places lie to each other.
#include "runtime/flow/program.h"

#include <sys/param.h>

static uint64_t end_at(const struct hls_place *place, unsigned level) {
    return place->offsets[level] + (level + 1 == place->depth ? place->size : sizeof(void *));
}

bool hls_place_leads_to(const struct hls_place *outer, const struct hls_place *inner) {
    if (outer->symbol != inner->symbol || outer->depth > inner->depth)
        return false;
    unsigned last = outer->depth - 1;
    for (unsigned level = 0; level < last; level++)
        if (outer->offsets[level] != inner->offsets[level])
            return false;
    return outer->offsets[last] < end_at(inner, last) && inner->offsets[last] < end_at(outer, last);
}

bool hls_rename_place(const struct hls_place *place, const struct hls_place *from,
                      const struct hls_place *to, struct hls_place *renamed) {
    if (!hls_place_leads_to(from, place) ||
        place->depth - from->depth + to->depth > HLS_DEEPEST_PLACE)
        return false;
    *renamed = *to;
    bool is_behind = place->depth > from->depth;
    if (to->is_vague == HLS_IN_LINKED_BLOCKS || (!is_behind && (from->is_vague || to->is_vague)))
        return true;
    unsigned level = from->depth - 1;
    uint64_t start = MAX(place->offsets[level], from->offsets[level]);
    uint64_t distance = start - from->offsets[level];
    if (distance >= to->size || distance + to->offsets[to->depth - 1] >= HLS_UNKNOWN_SIZE)
        return false;
    renamed->offsets[to->depth - 1] += distance;
    renamed->is_vague = place->is_vague;
    if (is_behind)
        renamed->size = place->size;
    else if (place->size != HLS_UNKNOWN_SIZE)
        renamed->size = MIN(end_at(place, level) - start, to->size - distance);
    else if (to->size != HLS_UNKNOWN_SIZE)
        renamed->size -= distance;
    while (++level < place->depth)
        renamed->offsets[renamed->depth++] = place->offsets[level];
    return true;
}
