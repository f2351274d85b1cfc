// SPDX-License-Identifier: LGPL-3.0-or-later
// mremap wants one mapping, which merging has cut into several, and would grow one of the pool's
// with more of the pool. So the pieces move one by one, and what is added is mapped anew.
#include "runtime/share/kernel.h"
#include "runtime/share/program/mappings.h"
#include "runtime/share/program/regions.h"

#include <errno.h>
#include <sys/param.h>

struct remap {
    struct call call;
    uintptr_t start, target;
    size_t old_size, new_size;
    int flags;
};

// The kernel refuses the others before it changes anything.
static bool is_valid(const struct remap *remap) {
    bool is_fixed = remap->flags & MREMAP_FIXED;
    bool keeps_old = remap->flags & REMAP_DONTUNMAP;
    bool overlaps = remap->target < remap->start + remap->old_size &&
                    remap->start < remap->target + remap->new_size;
    return remap->start % PAGE == 0 && remap->new_size > 0 &&
           !(remap->flags & ~(MREMAP_MAYMOVE | MREMAP_FIXED | REMAP_DONTUNMAP)) &&
           (remap->flags & MREMAP_MAYMOVE || !(is_fixed || keeps_old)) &&
           (!is_fixed || (remap->target % PAGE == 0 && !overlaps)) &&
           (!keeps_old || remap->old_size == remap->new_size);
}

// Growing in place does no harm if it fails. A move that fails may have unmapped its target.
static bool is_one_mapping(uintptr_t start, size_t size) {
    long result = kernel(SYS_mremap, start, size, size + PAGE);
    if (result >= 0)
        kernel(SYS_munmap, start + size, PAGE);
    return result != -EFAULT;
}

static bool is_mapped(uintptr_t start, size_t size) {
    return kernel(SYS_msync, start, size, MS_ASYNC) == 0;
}

// UCX's hook on mremap drops the target, and the kernel would take any number for it. So MPI hears
// of the old pages through a call that changes nothing, and the move passes it by.
static bool move_piece(struct call like, uintptr_t from, uintptr_t to, size_t size) {
    PASS_ON(like, SYS_mremap, from, size, size, 0);
    return kernel(SYS_mremap, from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to) >= 0;
}

// Returns how much has moved.
static size_t move_pieces(struct call like, uintptr_t from, uintptr_t to, size_t size) {
    size_t moved = 0;
    for (size_t piece = size; moved < size; piece *= 2) {
        piece = MIN(piece, size - moved);
        while (piece > PAGE && !is_one_mapping(from + moved, piece))
            piece = piece / 2 & -PAGE;
        if (!move_piece(like, from + moved, to + moved, piece))
            break;
        moved += piece;
    }
    return moved;
}

static bool copy_marks(uintptr_t from, uintptr_t to, size_t size) {
    for (struct run run = {.end = from}; next_merged_run(&run, from + size);)
        if (!set_marks(run.start - from + to, run.end - from + to, run.mark))
            return false;
    return true;
}

static long map_like(const struct remap *remap, uintptr_t start, size_t size, int flags,
                     mark model) {
    long made = PASS_ON(remap->call, SYS_mmap, start, size, READ_WRITE, PRIVATE_ZEROS | flags, -1);
    if (made >= 0) {
        set_marks(made, made + size, 0);
        protect_like(made, size, model);
    }
    return made;
}

static long move_merged(const struct remap *remap, mark model) {
    int fixed = remap->flags & MREMAP_FIXED ? MAP_FIXED : 0;
    long target = map_like(remap, fixed ? remap->target : 0, remap->new_size, fixed, model);
    if (target < 0)
        return target;
    size_t kept = MIN(remap->old_size, remap->new_size);
    size_t moved = 0;
    if (copy_marks(remap->start, target, kept)) {
        set_marks(remap->start, remap->start + kept, 0);
        moved = move_pieces(remap->call, remap->start, target, kept);
        if (moved < kept) {
            move_pieces(remap->call, target, remap->start, moved);
            copy_marks(target, remap->start, kept);
        }
    }
    if (moved < kept) {
        unmap_pages(
            (struct call){SYS_munmap, {target, (long)remap->new_size}, remap->call.is_direct});
        return -ENOMEM;
    }
    if (remap->flags & REMAP_DONTUNMAP)
        map_like(remap, remap->start, kept, MAP_FIXED_NOREPLACE, model);
    if (kept < remap->old_size)
        unmap_pages((struct call){SYS_munmap,
                                  {(long)(remap->start + kept), (long)(remap->old_size - kept)},
                                  remap->call.is_direct});
    return target;
}

static long remap_merged(const struct remap *remap, mark model) {
    if (remap->flags & (MREMAP_FIXED | REMAP_DONTUNMAP))
        return move_merged(remap, model);
    uintptr_t old_end = remap->start + remap->old_size;
    if (remap->new_size <= remap->old_size) {
        set_marks(remap->start + remap->new_size, old_end, 0);
        return pass_on(remap->call);
    }
    if (map_like(remap, old_end, remap->new_size - remap->old_size, MAP_FIXED_NOREPLACE, model) >=
        0)
        return (long)remap->start;
    return remap->flags & MREMAP_MAYMOVE ? move_merged(remap, model) : -ENOMEM;
}

long remap_pages(struct call call) {
    struct remap remap = {
        .call = call,
        .start = call.arguments[0],
        .old_size = round_up(call.arguments[1], PAGE),
        .new_size = round_up(call.arguments[2], PAGE),
        .flags = (int)call.arguments[3],
        .target = call.arguments[4],
    };
    if (!is_valid(&remap))
        return pass_on(call);
    bool was_region = exclude_pages(remap.start, remap.start + remap.old_size);
    if (remap.flags & MREMAP_FIXED)
        exclude_pages(remap.target, remap.target + remap.new_size);
    struct run run = {.end = remap.start};
    bool is_merged = next_merged_run(&run, remap.start + remap.old_size);
    long result = is_merged ? remap_merged(&remap, run.mark) : pass_on(call);
    if (result >= 0 && !is_merged)
        set_marks(result, result + remap.new_size, 0);
    // Pages that were merged once are still a mapping of their own.
    if (result == -EFAULT && was_region && is_mapped(remap.start, remap.old_size))
        result = remap_merged(&remap, MERGED | READ_WRITE);
    if (result >= 0 && was_region && !call.is_direct && remap.new_size >= SMALLEST_REGION)
        add_region(MAPPING, result, remap.new_size, NULL);
    return result;
}
