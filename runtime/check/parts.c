// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/parts.h"

#include "runtime/check/check.h"
#include "runtime/check/protection.h"
#include "runtime/job/mistakes.h"
#include "runtime/storage/variables.h"

#include <sys/param.h>
#include <unistd.h>

enum {
    MOST_PROBES = 1024, // For zeros. A run that is shorter than their spacing may be missed.
    ZERO_WORD = 4,
    ZERO_BLOCK = 256,
};

// All under the lock of the checks.
HLS_COMMON static void *released; // The owner of a range is the guard of its middle.
HLS_COMMON static void *zeros;    // Released bytes that were zeros, and no collective's output.
HLS_COMMON static void *unmerged; // Once released, they may still hold several ranks' parts.
HLS_COMMON static void *unsealed; // Without keys, released ranges that regions could write unseen.
HLS_COMMON static unsigned releases;

HLS_COMMON static _Atomic bool any_was_released;

static struct range everything(void) {
    return pages_around((void *)hls_shared_range.start, hls_shared_range.size);
}

// Not with memcmp: ThreadSanitizer would set it against the store that faulted, which is yet to
// come.
HLS_UNSANITIZED static bool are_zeros(const char *start, size_t size) {
    typedef uint32_t __attribute__((may_alias)) word;
    word any = 0;
    for (size_t i = 0; i < size / ZERO_WORD; i++)
        any |= ((const word *)start)[i];
    return any == 0;
}

static struct range zeros_around(char *word, struct range bounds) {
    struct range run = range_between(word, word);
    for (ptrdiff_t step = ZERO_BLOCK; step >= ZERO_WORD; step /= ZERO_BLOCK / ZERO_WORD) {
        while (run.start - bounds.start >= step && are_zeros(run.start - step, step))
            run.start -= step;
        while (bounds.end - run.end >= step && are_zeros(run.end, step))
            run.end += step;
    }
    return run;
}

static void find_zeros(struct range pages) {
    size_t spacing = roundup((pages.end - pages.start) / MOST_PROBES, ZERO_WORD);
    for (char *word = pages.start; word < pages.end; word += spacing) {
        if (!are_zeros(word, ZERO_WORD))
            continue;
        struct range run = zeros_around(word, pages);
        add_range(&zeros, run);
        word = pages.start = run.end;
    }
}

// The owner's low bit says whether it has edges.
static void open_released(struct range pages) {
    enum guard middle = FIRST_PART_GUARD + pages.owner / 2 % PART_GUARDS;
    // Without keys, a fault on the second page closes the first behind a loop.
    struct range first =
        pages_around(pages.start, MIN(pages.end - pages.start, has_keys ? 1 : getpagesize() + 1));
    struct range last = pages_around(pages.end - 1, 1);
    if (pages.owner % 2 == 0) {
        set_guard(pages, middle);
    } else if (hls_checks == HLS_CHECKS_EXACT) {
        set_guard(pages, EDGE);
    } else {
        set_guard(first, EDGE);
        set_guard(last, EDGE);
        set_guard(range_between(first.end, last.start), middle);
    }
    if (!has_keys)
        add_range(&unsealed, pages);
}

static void release_anew(struct range pages, bool has_edges) {
    if (pages.start >= pages.end)
        return;
    if (guard_at(pages.start) == SEALED)
        add_range(&zeros, pages);
    else
        find_zeros(pages);
    pages.owner = (int)(releases++ % PART_GUARDS) * 2 + has_edges;
    add_range(&released, pages);
    open_released(pages);
}

void release_pages(struct range pages, bool has_edges) {
    lock_checks();
    any_was_released = true;
    for (const struct range *found; (found = first_overlap(&released, pages));
         pages.start = found->end) {
        release_anew(range_between(pages.start, found->start), has_edges);
        if (guard_at(found->start) == SEALED)
            open_released(*found);
    }
    release_anew(pages, has_edges);
    unlock_checks();
}

static void guard_again(struct range pages) {
    remove_range(&released, pages);
    remove_range(&unsealed, pages);
    remove_range(&zeros, pages);
    set_guard(pages, guard_of_scope(hls_extent_at(pages.start)->instance->scope));
}

void unseal_unwritten(const char *address) {
    if (guard_at(address) != SEALED)
        return;
    lock_checks();
    const struct hls_object *extent = hls_extent_at(address);
    if (guard_at(address) == SEALED && !first_overlap(&released, pages_around(address, 1)))
        guard_again(pages_around(extent->start, extent->size));
    unlock_checks();
}

void reclaim_pages(struct range range) {
    unseal_unwritten(range.start);
    if (!any_was_released)
        return;
    lock_checks();
    for (const struct range *found; (found = first_overlap(&released, range));) {
        add_range(&unmerged, *found);
        guard_again(*found);
    }
    unlock_checks();
}

void seal_released_pages(void) {
    if (has_keys || !any_was_released)
        return;
    lock_checks();
    for (const struct range *found; (found = first_overlap(&unsealed, everything()));) {
        set_guard(*found, SEALED);
        remove_range(&unsealed, *found);
    }
    unlock_checks();
}

void forget_pages(struct range pages) {
    if (!any_was_released)
        return;
    lock_checks();
    for (const struct range *found; (found = first_overlap(&released, pages));)
        guard_again(range_between(MAX(found->start, pages.start), MIN(found->end, pages.end)));
    remove_range(&unmerged, pages);
    unlock_checks();
}

void hls_check_merged(void *start, size_t size) {
    copy_new_guards();
    unseal_unwritten(start); // The site's MPI writes without a fault.
    if (!any_was_released)
        return;
    struct range range = range_of(start, size);
    lock_checks();
    remove_range(&zeros, range);
    remove_range(&unmerged, range);
    unlock_checks();
}

// Bytes that are not released are the same for all ranks if they are zeros, whatever came before.
static bool was_zeros(struct range range) {
    for (const struct range *found; (found = first_overlap(&released, range));
         range.start = found->end) {
        struct range inside =
            range_between(MAX(found->start, range.start), MIN(found->end, range.end));
        if (!are_zeros(range.start, inside.start - range.start) || !covers_range(&zeros, inside))
            return false;
    }
    return range.start >= range.end || are_zeros(range.start, range.end - range.start);
}

// With the checks off, nothing is known of who wrote what.
static bool may_be_concurrent(const void *address) {
    const struct hls_heap *heap = hls_extent_at(address)->heap;
    const struct hls_copy *copy = heap ? hls_copy_with_heap(heap) : hls_copy_at(address);
    return copy && hls_is_concurrent(copy->definition->descriptor);
}

bool hls_check_has_parts(const void *start, size_t size) {
    if (hls_checks == HLS_CHECKS_OFF)
        return may_be_concurrent(start);
    if (!any_was_released)
        return false;
    struct range range = range_of(start, size);
    lock_checks();
    bool has_parts = first_overlap(&released, range) || first_overlap(&unmerged, range);
    unlock_checks();
    return has_parts;
}

bool hls_check_was_zeros(const void *start, size_t size) {
    if (hls_checks == HLS_CHECKS_OFF)
        return false;
    lock_checks();
    bool answer = was_zeros(range_of(start, size));
    unlock_checks();
    return answer;
}
