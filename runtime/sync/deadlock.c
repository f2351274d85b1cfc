// SPDX-License-Identifier: LGPL-3.0-or-later
// A rank that is a round ahead of us in a team cannot go on until we come. If we are also a round
// ahead of it in another team, neither ever will. Rounds only grow, so this is never a false alarm.
//
// When a team's ranks are split between two meetings, some two of them that are neighbours are
// split. So a rank looks only at its neighbours, and the later of the two to fall asleep sees it.
#include "runtime/sync/deadlock.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/sync/stall.h"
#include "runtime/sync/team.h"

#include <stdlib.h>

static const char *meeting_name(int index) {
    return hls_attendees[index].meeting == HLS_MEETING_SINGLE ? "single" : "barrier";
}

static uint64_t round_of(int index, unsigned scope) {
    return hls_attendees[index].members[scope].round;
}

static _Noreturn void stop_for_disagreement(int index, int other) {
    int low = index < other ? index : other;
    int high = index + other - low;
    hls_stop(EXIT_FAILURE,
             "rank %d is at a '%s' of scope %s (%s) but rank %d at a '%s' of scope %s (%s); the "
             "ranks of an instance must come to the same singles and barriers in the same order",
             hls_rank_of(low), meeting_name(low), hls_scope_name(hls_attendees[low].scope),
             hls_attendees[low].site, hls_rank_of(high), meeting_name(high),
             hls_scope_name(hls_attendees[high].scope), hls_attendees[high].site);
}

void hls_stop_for_other_meeting(int index) {
    unsigned scope = hls_attendees[index].scope;
    const int *other = hls_instance_around(index, scope)->members;
    while (round_of(*other, scope) != round_of(index, scope) ||
           hls_attendees[*other].meeting == hls_attendees[index].meeting)
        other++;
    stop_for_disagreement(index, *other);
}

static _Noreturn void stop_for_exit(int index, unsigned scope) {
    const int *other = hls_instance_around(index, scope)->members;
    while (!hls_attendees[*other].exited || round_of(*other, scope) >= round_of(index, scope))
        other++;
    hls_stop(EXIT_FAILURE,
             "rank %d waits at '%s' (%s) for rank %d, which has exited; all ranks of the %s "
             "instance must pass it",
             hls_rank_of(index), meeting_name(index), hls_attendees[index].site,
             hls_rank_of(*other), hls_scope_name(scope));
}

static bool is_ahead(int index, int other, unsigned scope) {
    return hls_instance_of(index, scope) == hls_instance_of(other, scope) &&
           round_of(index, scope) > round_of(other, scope);
}

static void check_neighbour(int index, int other) {
    // In this order: once the other is known to wait for us, its rounds stand still.
    if (is_ahead(other, index, hls_attendees[other].scope) &&
        is_ahead(index, other, hls_attendees[index].scope))
        stop_for_disagreement(index, other);
}

void hls_stop_if_waiting_in_vain(int index) {
    const struct hls_attendee *attendee = &hls_attendees[index];
    unsigned own = attendee->scope;
    if (round_of(index, own) > attendee->members[own].team->last_round)
        stop_for_exit(index, own);
    for (unsigned scope = 0; scope < HLS_SCOPE_COUNT; scope++) {
        const struct hls_instance *instance = attendee->members[scope].team->instance;
        int position = attendee->members[scope].position;
        if (position > 0)
            check_neighbour(index, instance->members[position - 1]);
        if (position + 1 < instance->size)
            check_neighbour(index, instance->members[position + 1]);
    }
}

void hls_explain_meeting(const void *subject, FILE *text) {
    const struct hls_member *member = subject;
    const struct hls_instance *instance = member->team->instance;
    int *absent = hls_allocate(instance->size, sizeof *absent);
    int count = 0;
    for (int i = 0; i < instance->size; i++)
        if (round_of(instance->members[i], instance->scope) < member->round)
            absent[count++] = hls_rank_of(instance->members[i]);
    if (count > 0)
        hls_print_ranks(text, absent, count);
    else
        fprintf(text, "rank %d to finish the statement", hls_rank_of(instance->members[0]));
    free(absent);
}
