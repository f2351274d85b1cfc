// SPDX-License-Identifier: LGPL-3.0-or-later
// The rank that runs a statement publishes its pragma, and the others compare theirs.
//
// At `nowait` it may be any distance ahead, and only its latest claims are kept. They carry a
// digest of all before, so a rank that has fallen behind still finds out when it catches up.
#include "runtime/sync/agreement.h"

#include "runtime/job/common.h"
#include "runtime/job/job.h"
#include "runtime/job/mistakes.h"
#include "runtime/sync/team.h"

#include <sched.h>

enum {
    KEPT_CLAIMS = 32
};

#define UNKNOWN_HISTORY UINT64_MAX // The rank has come to a `nowait` of ABI 1.

// A sequence lock. `stamp` is twice the claim's number, less one while it is being written.
struct hls_claim {
    _Atomic uint64_t stamp;
    _Atomic uint64_t history;
    _Atomic uintptr_t sum;
    const char *_Atomic site;
    const char *_Atomic names;
};

struct hls_claim *hls_new_claims(void) {
    return hls_allocate_common(KEPT_CLAIMS, sizeof(struct hls_claim));
}

static void report(int index, const struct hls_pragma *own, const struct hls_pragma *run) {
    hls_mistake(index,
                "came to 'single(%s)' (%s) where another rank ran 'single(%s)' (%s)%s; the ranks "
                "of an instance must come to singles of the same variables in the same order",
                own->names, own->site, run->names, run->site,
                own->sum == run->sum ? ", but after other singles" : "");
}

// No rank can come to the team's next `single` before it has compared.
void hls_agree_on_single(int index, unsigned scope, const struct hls_pragma *pragma, bool runs) {
    struct hls_team *team = hls_attendees[index].members[scope].team;
    if (hls_checks == HLS_CHECKS_OFF)
        return;
    struct hls_pragma *latest = &team->ending->pragma;
    // The others poll this line, so a loop of one `single` had better not write it twice a round.
    if (runs && (latest->site != pragma->site || latest->sum != pragma->sum))
        *latest = *pragma;
    else if (!runs && pragma->names && latest->names && pragma->sum != latest->sum)
        report(index, pragma, latest);
}

// Acquire and release, here and below: who sees a part of a later claim sees its stamp too.
static uint64_t await_stamp(const struct hls_claim *claim, uint64_t least) {
    uint64_t stamp;
    while ((stamp = atomic_load_explicit(&claim->stamp, memory_order_acquire)) < least)
        sched_yield(); // Its writer is between two instructions.
    return stamp;
}

static void publish(struct hls_claim *claim, const struct hls_member *member,
                    const struct hls_pragma *pragma) {
    uint64_t number = member->nowaits;
    await_stamp(claim, number > KEPT_CLAIMS ? 2 * (number - KEPT_CLAIMS) : 0);
    atomic_store_explicit(&claim->stamp, 2 * number - 1, memory_order_relaxed);
    atomic_store_explicit(&claim->history, member->history, memory_order_release);
    atomic_store_explicit(&claim->sum, pragma->sum, memory_order_release);
    atomic_store_explicit(&claim->site, pragma->site, memory_order_release);
    atomic_store_explicit(&claim->names, pragma->names, memory_order_release);
    atomic_store_explicit(&claim->stamp, 2 * number, memory_order_release);
}

static void compare(int index, const struct hls_claim *claim, struct hls_member *member,
                    const struct hls_pragma *pragma) {
    uint64_t stamp = 2 * member->nowaits;
    await_stamp(claim, stamp);
    uint64_t history = claim->history;
    struct hls_pragma run = {.site = claim->site, .names = claim->names, .sum = claim->sum};
    if (claim->stamp != stamp || history == member->history)
        return;
    if (history != UNKNOWN_HISTORY && member->history != UNKNOWN_HISTORY)
        report(index, pragma, &run);
    member->history = history;
}

void hls_agree_on_nowait(int index, unsigned scope, const struct hls_pragma *pragma, bool runs) {
    struct hls_member *member = &hls_attendees[index].members[scope];
    if (hls_checks == HLS_CHECKS_OFF || !member->team->claims)
        return;
    bool is_known = pragma->names && member->history != UNKNOWN_HISTORY;
    member->history = is_known ? member->history * 1000003 + pragma->sum : UNKNOWN_HISTORY;
    struct hls_claim *claim = &member->team->claims[member->nowaits % KEPT_CLAIMS];
    if (runs)
        publish(claim, member, pragma);
    else
        compare(index, claim, member, pragma);
}
