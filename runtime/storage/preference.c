// SPDX-License-Identifier: LGPL-3.0-or-later
// Pages come on first touch, when the kernel can no longer refuse them: under MPOL_BIND a full
// memory calls the OOM killer. So pages only ever have a *preferred* place, and `bind` touches them
// at once and asks where they went, a step at a time so that it gives up before it has filled the
// DRAM.
#include "runtime/storage/preference.h"

#include "runtime/job/job.h"
#include "runtime/kinds/memories.h"
#include "runtime/pages/pages.h"
#include "runtime/storage/budget.h"
#include "runtime/storage/destination.h"
#include "runtime/storage/heap.h"
#include "runtime/topology/machine.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    STEP = 8 << 20
};

void hls_visit_pieces(struct hls_object object, void (*visit)(struct hls_object)) {
    size_t page = getpagesize();
    size_t slack = (uintptr_t)object.start % page;
    size_t done = 0;
    struct hls_preference *part = object.preference->parts;
    while (done < object.size) {
        while (part && (part->end <= done || part->start >= object.size))
            part = part->next_part;
        // A page that a part shares with the rest goes with the part.
        size_t start = part ? MAX((part->start + slack) / page * page, slack) - slack : object.size;
        bool is_part = start <= done;
        size_t end = is_part ? roundup(MIN(part->end, object.size) + slack, page) - slack : start;
        end = MIN(end, object.size);
        visit((struct hls_object){object.start + done, end - done, object.instance,
                                  .preference = is_part ? part : object.preference});
        done = end;
    }
}

static void move(struct hls_object piece, enum hls_move how) {
    if (!hls_can_move_pages())
        return;
    const struct hls_destination *destination =
        hls_destination_for(piece.instance, piece.preference->kind);
    hls_move_pages(piece.start, piece.size, destination->memories,
                   destination->is_interleaved && how != HLS_MOVE_STRICTLY, how);
}

void hls_direct_pages(struct hls_object piece) {
    move(piece, HLS_MOVE_NEW);
}

static bool has_arrived(const struct hls_destination *destination, struct hls_object piece) {
    return hls_count_pages(piece.start, piece.size, destination->memories, NULL) == piece.size;
}

// Returns how many bytes it got.
static size_t claim(const struct hls_destination *destination, struct hls_object piece) {
    if (destination->is_missing || (piece.size > STEP && piece.size > hls_available_memory()))
        return 0;
    for (size_t done = 0; done < piece.size; done += STEP) {
        struct hls_object step = piece;
        step.start += done;
        step.size = MIN(STEP, piece.size - done);
        hls_touch_pages(step.start, step.size);
        if (!hls_can_move_pages() || has_arrived(destination, step))
            continue;
        hls_release_freed_pages();
        // Unlike a preference this makes the kernel drop cached files, and unlike a fault it fails.
        move(step, HLS_MOVE_STRICTLY);
        move(step, HLS_MOVE_NEW);
        if (!has_arrived(destination, step))
            return done;
    }
    return piece.size;
}

static _Noreturn void stop_for_lack(const struct hls_destination *destination,
                                    struct hls_object piece, size_t claimed) {
    const char *kind = hls_kind_name(piece.preference->kind & HLS_KIND_MASK);
    struct hls_size_text size = hls_size_text(piece.size);
    if (destination->is_missing)
        hls_stop(EXIT_FAILURE,
                 "cannot bind '%s' (%s) to %s memory: the job has 0 B of it near these cores; see "
                 "hlsinfo, or use the policy 'preferred'",
                 piece.preference->name, size.text, kind);
    uint64_t capacity = 0;
    for (int memory = -1; (memory = hwloc_bitmap_next(destination->memories, memory)) >= 0;)
        capacity +=
            hwloc_get_numanode_obj_by_os_index(hls_machine, memory)->attr->numanode.local_memory;
    char memories[64];
    hwloc_bitmap_list_snprintf(memories, sizeof memories, destination->memories);
    hls_stop(EXIT_FAILURE,
             "cannot bind '%s' (%s) to %s memory: node %s has %s in all, and gave it %s; shrink "
             "it, or use the policy 'preferred'",
             piece.preference->name, size.text, kind, memories, hls_size_text(capacity).text,
             hls_size_text(claimed).text);
}

bool hls_claim_pages(struct hls_object piece) {
    HLS_OWN_BLOCKS;
    const struct hls_destination *destination =
        hls_destination_for(piece.instance, piece.preference->kind);
    size_t claimed = claim(destination, piece);
    if (claimed < piece.size && !piece.preference->may_fail)
        stop_for_lack(destination, piece, claimed);
    return claimed == piece.size;
}

static void grant_piece(struct hls_object piece) {
    hls_mark_used(piece.preference);
    move(piece, HLS_MOVE_ALL);
    if (hls_binds(piece.preference))
        hls_claim_pages(piece);
}

void hls_grant(struct hls_object object) {
    HLS_OWN_BLOCKS;
    hls_visit_pieces(object, grant_piece);
}
