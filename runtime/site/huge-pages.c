// SPDX-License-Identifier: LGPL-3.0-or-later
// Most systems give a file in memory only small pages, which makes a random lookup in a large table
// much slower than with threads. But from Linux 6.1 on, the kernel joins them when asked. That
// copies them once, and spares each other rank its faults and most of its page tables.
//
// Only pieces that are full are joined, so it takes no memory. The ranks look for such pieces where
// they meet, and only once the file has grown by a fraction, so the looks are few.
#include "runtime/site/huge-pages.h"

#include "runtime/pages/pages.h"
#include "runtime/share/kernel.h"
#include "runtime/site/segment.h"
#include "runtime/site/site.h"
#include "runtime/storage/destination.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    GROWTH_FRACTION = 8
};

static bool is_watching;
HLS_COMMON static _Atomic int64_t settled_bytes; // What the file had at the last look.

static bool is_full(char *piece) {
    unsigned char exists[HLS_HUGE_PAGE_SIZE / HLS_PAGE_SIZE];
    bool has_all = mincore(piece, HLS_HUGE_PAGE_SIZE, exists) == 0;
    for (size_t i = 0; i < sizeof exists; i++)
        has_all &= exists[i] & 1;
    return has_all;
}

// A huge page goes to one memory, which would undo an interleaving. It may break a binding, and
// hides its pages from the rank that is checking one.
static void join_pages(const struct hls_object *extent) {
    if (extent->size < HLS_HUGE_PAGE_SIZE || extent->preference->parts ||
        (extent->preference->kind & ~HLS_KIND_MASK) == HLS_POLICY_BIND ||
        (hls_can_move_pages() &&
         hls_destination_for(extent->instance, extent->preference->kind)->is_interleaved))
        return;
    char *start = extent->start + hls_segment.to_open_view, *end = start + extent->size;
    for (char *piece = start + -(uintptr_t)start % HLS_HUGE_PAGE_SIZE;
         piece + HLS_HUGE_PAGE_SIZE <= end; piece += HLS_HUGE_PAGE_SIZE)
        if (is_full(piece))
            kernel(SYS_madvise, piece, HLS_HUGE_PAGE_SIZE, ADVICE_COLLAPSE);
}

void hls_site_join_pages(void) {
    static __thread int64_t last_tick __attribute__((tls_model("initial-exec")));
    int64_t tick = hls_nanoseconds(CLOCK_MONOTONIC_COARSE);
    if (tick == last_tick || !is_watching)
        return;
    last_tick = tick;
    int64_t bytes = (int64_t)bytes_in_segment(), settled = settled_bytes;
    bool has_grown = bytes - settled >= MAX(HLS_HUGE_PAGE_SIZE, settled / GROWTH_FRACTION);
    if ((!has_grown && bytes >= settled) ||
        !atomic_compare_exchange_strong(&settled_bytes, &settled, bytes))
        return;
    for (struct hls_object *extent = hls_first_shared_extent(); has_grown && extent;
         extent = extent->next)
        join_pages(extent);
}

// The kernel would do it even where the site has turned huge pages off.
static bool has_huge_pages(void) {
    char setting[64] = "";
    int file = open("/sys/kernel/mm/transparent_hugepage/enabled", O_RDONLY | O_CLOEXEC);
    bool is_known = read(file, setting, sizeof setting - 1) > 0;
    close(file);
    return is_known && !strstr(setting, "[never]");
}

void watch_for_huge_pages(void) {
    static struct hls_subscriber subscriber = {.writing_ends = hls_site_join_pages,
                                               .meeting_begins = hls_site_join_pages};
    if (!has_huge_pages())
        return;
    is_watching = true;
    hls_subscribe(&subscriber);
}
