// SPDX-License-Identifier: LGPL-3.0-or-later
// The copies through which `copyprivate` passes values. They are made in one `single` and
// withdrawn in the next, and the other ranks read them only in between, so they need no lock.
#include "runtime/sync/offers.h"

#include "runtime/job/common.h"
#include "runtime/job/job.h"
#include "runtime/sync/region.h"
#include "runtime/sync/team.h"

#include <stdlib.h>
#include <sys/param.h>

struct offer {
    void *value;
    uint64_t size;
};

struct offers {
    HLS_APART struct offer *items;
    unsigned count;
};

static struct offers *all_offers; // By index.

void hls_offers_start(void) {
    all_offers = hls_allocate_common(hls_job->node_size, sizeof *all_offers);
}

void *hls_offer_value(uint64_t size) {
    struct offers *offers = &all_offers[hls_current_index()];
    offers->items = hls_resize_common(offers->items, offers->count + 1, sizeof *offers->items);
    size_t room = roundup(size ?: 1, 2 * HLS_CACHE_LINE); // For the alignment.
    offers->items[offers->count] = (struct offer){hls_allocate_common(1, room), size};
    return offers->items[offers->count++].value;
}

void *hls_offered_value(uint32_t scope, uint32_t number, uint64_t size, const char *name) {
    int index = hls_current_index();
    const struct hls_team *team = hls_attendees[index].members[scope].team;
    int runner = hls_region_team(index) == team ? index : team->instance->members[0];
    const struct offers *offers = &all_offers[runner];
    if (number >= offers->count || offers->items[number].size != size)
        hls_stop(EXIT_FAILURE,
                 "rank %d has 'copyprivate(%s)' (%s) of %ju bytes, but rank %d has no such value "
                 "for it; give all ranks the same clause and sizes",
                 hls_rank_of(index), name, hls_attendees[index].site, (uintmax_t)size,
                 hls_rank_of(runner));
    return offers->items[number].value;
}

void hls_withdraw_values(void) {
    struct offers *offers = &all_offers[hls_current_index()];
    while (offers->count > 0)
        free(offers->items[--offers->count].value);
}
