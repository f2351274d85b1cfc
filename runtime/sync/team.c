// SPDX-License-Identifier: LGPL-3.0-or-later
// A combining tree. Each rank adds to the gate that it shares with its neighbours, the last to do
// so adds to the gate above, and everyone watches the top one. Nobody waits on the way up, so with
// more ranks than cores a barrier costs each rank one turn. A small team has just one gate: two
// ranks hand a single cache line over.
//
// Gates are never reset. Each rank knows what the sum must be when a round begins, since all have
// added the same. A `single` adds one more than a barrier, so ranks that disagree notice at once.
//
// Sleepers are woken down a tree too: whoever ends a round rings the first ranks, and each rank
// rings a few more as it leaves.
#include "runtime/sync/team.h"

#include "runtime/job/common.h"
#include "runtime/job/job.h"
#include "runtime/order.h"
#include "runtime/sync/deadlock.h"
#include "runtime/sync/wait.h"

#include <sys/param.h>

enum {
    FAN = 4,
    ARRIVAL = 1 << 8,  // Leaves room below for one gate's count of singles.
    HITS_PER_MISS = 8, // At which the time that a rank holds back for a `single` settles.
};

struct hls_attendee *hls_attendees;

// A tall tree ends in a gate for one, so that the line that all watch changes once a round.
static void build_gates(struct hls_team *team) {
    int size = team->instance->size;
    int count = size > FAN;
    for (int width = size; width > 1; width = howmany(width, FAN))
        count += howmany(width, FAN);
    team->gates = hls_allocate_common(count, sizeof *team->gates);
    team->top = &team->gates[count - 1];
    struct hls_gate *level = team->gates;
    for (int width = size; level <= team->top; width = howmany(width, FAN)) {
        struct hls_gate *above = level + howmany(width, FAN);
        for (int i = 0; level + i < above; i++) {
            level[i].arity = MIN(FAN, width - i * FAN);
            level[i].parent = level + i == team->top ? NULL : &above[i / FAN];
        }
        level = above;
    }
}

static void form_team(const struct hls_instance *instance) {
    struct hls_team *team = hls_allocate_common(1, sizeof *team);
    team->instance = instance;
    team->last_round = UINT64_MAX;
    if (instance->size > 1) {
        build_gates(team);
        team->claims = hls_new_claims();
    }
    team->is_pair = instance->size == 2;
    team->ending = team->is_pair ? &team->top->ending : &team->ending_apart;
    for (int position = 0; position < instance->size; position++) {
        struct hls_attendee *attendee = &hls_attendees[instance->members[position]];
        attendee->members[instance->scope].team = team;
        attendee->members[instance->scope].position = position;
    }
}

void hls_teams_start(void) {
    hls_attendees = hls_allocate_common(hls_job->node_size, sizeof *hls_attendees);
    for (int index = 0; index < hls_job->node_size; index++)
        for (unsigned scope = 0; scope < HLS_SCOPE_COUNT; scope++)
            if (!hls_attendees[index].members[scope].team)
                form_team(hls_instance_around(index, scope));
}

__attribute__((noinline)) static void ring_prepared(const struct hls_member *member, int first,
                                                    int last) {
    const struct hls_instance *instance = member->team->instance;
    for (int position = first; position <= last && position < instance->size; position++)
        if (position != member->position)
            hls_ring_prepared(instance->members[position]);
}

static inline void ring_positions(const struct hls_member *member, int first, int last) {
    if (first < member->team->instance->size && hls_prepare_to_ring())
        ring_prepared(member, first, last);
}

void hls_ring_all(const struct hls_instance *instance) {
    for (int position = 0; position < instance->size; position++)
        hls_ring(instance->members[position]);
}

// Returns whether the rank is the last of the team to arrive.
static bool climb(int index, const struct hls_member *member, uint64_t step) {
    for (struct hls_gate *gate = &member->team->gates[member->position / FAN]; gate;
         gate = gate->parent) {
        // Releases this rank's writes, and acquires those of earlier arrivals to pass them on.
        // It also serves as the fence before a ring.
        hls_show_release(&gate->sum);
        uint64_t before = atomic_fetch_add(&gate->sum, step);
        hls_show_acquire(&gate->sum);
        uint64_t added = before - gate->arity * member->sum;
        uint64_t arrivals = added / ARRIVAL;
        if (added != arrivals * step)
            hls_stop_for_other_meeting(index);
        if (arrivals + 1 < gate->arity)
            return false;
    }
    return true;
}

// Acquires.
static uint64_t watch(const struct hls_team *team, _Atomic uint64_t *word) {
    return team->is_pair ? HLS_LOAD_TO_ANSWER(word)
                         : atomic_load_explicit(word, memory_order_acquire);
}

// Quick ranks may have come to the next round already.
static bool all_have_arrived(const struct hls_member *member, uint64_t step) {
    struct hls_gate *top = member->team->top;
    // Acquire: what the ranks wrote before they arrived.
    uint64_t sum = watch(member->team, &top->sum);
    uint64_t added = sum - top->arity * member->sum;
    return added == top->arity * step || added / ARRIVAL > top->arity;
}

static bool is_dismissed(const struct hls_member *member, uint64_t round) {
    // Acquire: what the statement wrote.
    return watch(member->team, &member->team->ending->round) >= round;
}

// A step of 0 stands for the dismissal.
static inline bool may_go_on(const struct hls_member *member, uint64_t round, uint64_t step) {
    return step ? all_have_arrived(member, step) : is_dismissed(member, round);
}

__attribute__((noinline)) static void wait_long(int index, const struct hls_member *member,
                                                uint64_t round, uint64_t step) {
    struct hls_wait wait = {index, .call = step == ARRIVAL ? "'barrier'" : "'single'",
                            hls_explain_meeting, member};
    while (!may_go_on(member, round, step)) {
        hls_progress(index);
        if (wait.armed_state)
            hls_stop_if_waiting_in_vain(index);
        hls_pause(&wait);
    }
}

// Keeping messages moving takes longer than the shortest meetings do. Returns whether the first
// poll was enough.
static inline bool await(int index, const struct hls_member *member, uint64_t round,
                         uint64_t step) {
    for (int polls = 0; !hls_job->oversubscribed && polls < HLS_PAUSES_FOR_AN_ANSWER;
         polls++, hls_relax_processor())
        if (may_go_on(member, round, step))
            return polls == 0;
    wait_long(index, member, round, step);
    return false;
}

// Singles differ too much for a fixed time, so the second rank of a pair learns it.
static void await_dismissal(int index, struct hls_member *member, uint64_t round) {
    hls_hold_back(member->team->is_pair ? member->holding_back / HITS_PER_MISS : 0);
    member->holding_back += await(index, member, round, 0) ? -1 : HITS_PER_MISS;
    member->holding_back =
        MIN(MAX(member->holding_back, 0), hls_stalls_for[HLS_LONGEST_SINGLE] * HITS_PER_MISS);
}

bool hls_meet(int index, unsigned scope, enum hls_meeting meeting, const char *site) {
    struct hls_attendee *attendee = &hls_attendees[index];
    struct hls_member *member = &attendee->members[scope];
    if (!member->team->gates)
        return true;
    uint64_t round = atomic_load_explicit(&member->round, memory_order_relaxed) + 1;
    atomic_store_explicit(&attendee->site, site, memory_order_relaxed);
    atomic_store_explicit(&attendee->meeting, meeting, memory_order_relaxed);
    atomic_store_explicit(&attendee->scope, scope, memory_order_relaxed);
    // Release: who sees the round sees its description, and the rank's earlier rounds.
    atomic_store_explicit(&member->round, round, memory_order_release);

    uint64_t step = ARRIVAL + meeting;
    bool single = meeting == HLS_MEETING_SINGLE;
    bool last = climb(index, member, step);
    if (last && hls_any_may_sleep())
        ring_prepared(member, 0, single ? 0 : FAN);
    if (single && member->position > 0) {
        await_dismissal(index, member, round);
    } else if (!last) {
        if (member->team->is_pair)
            hls_hold_back(hls_stalls_for[single ? HLS_SHORT_LETTER : HLS_COLLECTIVE]);
        await(index, member, round, step);
    }
    hls_show_acquire(single && member->position > 0 ? &member->team->ending->round
                                                    : &member->team->top->sum);
    member->sum += step;
    if (member->position > 0)
        ring_positions(member, FAN * member->position + 1, FAN * member->position + FAN);
    return member->position == 0;
}

void hls_dismiss(int index, unsigned scope) {
    const struct hls_member *member = &hls_attendees[index].members[scope];
    uint64_t round = atomic_load_explicit(&member->round, memory_order_relaxed);
    hls_show_release(&member->team->ending->round);
    // Release: what the statement wrote, and what this rank acquired from the others' arrivals.
    atomic_store_explicit(&member->team->ending->round, round, memory_order_release);
    ring_positions(member, 1, FAN);
}

bool hls_claim(int index, unsigned scope) {
    struct hls_member *member = &hls_attendees[index].members[scope];
    uint64_t earlier = member->nowaits++;
    // Relaxed: `nowait` promises no order. Reading first keeps the line shared among the late.
    _Atomic uint64_t *claimed = &member->team->claimed;
    return atomic_load_explicit(claimed, memory_order_relaxed) == earlier &&
           atomic_compare_exchange_strong_explicit(claimed, &earlier, earlier + 1,
                                                   memory_order_relaxed, memory_order_relaxed);
}

void hls_leave_teams(int index, const struct hls_team *unfinished) {
    hls_attendees[index].exited = true;
    for (unsigned scope = 0; scope < HLS_SCOPE_COUNT; scope++) {
        struct hls_member *member = &hls_attendees[index].members[scope];
        struct hls_team *team = member->team;
        if (team == unfinished)
            member->round--;
        uint64_t round = member->round;
        uint64_t last = team->last_round;
        while (round < last && !atomic_compare_exchange_weak(&team->last_round, &last, round)) {
        }
        // In a correct program, only the team's first rank to exit gets here.
        if (round < last)
            hls_ring_all(team->instance);
    }
}
