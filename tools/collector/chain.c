// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/chain.h"

#include "arch-cache.h"
#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "tools/collector/domains.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    LINK_STEP = CHAIN_BYTES / CHAIN_LINKS
};

// Another line of each page, so that all memory channels are visited.
static void **link_at(const char *chain, size_t number) {
    return (void **)(chain + number * LINK_STEP + number * HLS_CACHE_LINE % LINK_STEP);
}

char *lay_chain(int domain) {
    char *chain = aligned_alloc(HLS_HUGE_PAGE_SIZE, CHAIN_BYTES);
    if (!chain)
        hls_stop(EXIT_FAILURE, "out of memory for measuring latency");
    madvise(chain, CHAIN_BYTES, MADV_HUGEPAGE);
    hwloc_obj_t memory = hwloc_get_numanode_obj_by_os_index(real_machine, domain);
    if (memory)
        hwloc_set_area_membind(real_machine, chain, CHAIN_BYTES, memory->nodeset,
                               HWLOC_MEMBIND_BIND, HWLOC_MEMBIND_BYNODESET);
    // Knuth's generator visits every number below a power of two.
    for (uint64_t number = 0; number < CHAIN_LINKS; number++)
        *link_at(chain, number) =
            link_at(chain, (number * 6364136223846793005U + 1442695040888963407U) % CHAIN_LINKS);
    return chain;
}

double follow_chain(const char *chain) {
    for (size_t number = 0; number < CHAIN_LINKS; number++)
        hls_flush_line(link_at(chain, number));
    hls_finish_flushes();
    int64_t start = hls_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    void *const volatile *link = link_at(chain, 0);
    for (int step = 0; step < CHAIN_LINKS; step++)
        link = *link;
    return (double)(hls_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start) / CHAIN_LINKS;
}
