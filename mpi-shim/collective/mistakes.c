// SPDX-License-Identifier: LGPL-3.0-or-later
// What is said when the members of a team do not call the same collectives.
#include "mpi-shim/collective/duet.h"
#include "mpi-shim/collective/plan.h"
#include "mpi-shim/request/request.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/stacks/source.h"
#include "runtime/sync/stall.h"

#include <stdlib.h>

static _Noreturn void stop(const struct collective *collective, int member, const char *other_call,
                           enum kind other_kind) {
    hls_stop(EXIT_FAILURE,
             "rank %d is in %s (%s) where rank %d is in %s%s; the members of a communicator must "
             "call the same collectives in the same order",
             self.rank, collective->call, hls_source_line(hls_users_code(NULL)),
             member_rank(collective->team, member), other_call,
             other_kind == collective->kind
                 ? " with another root or count, or after other collectives"
                 : "");
}

void stop_for_mismatch(const struct collective *collective, int member) {
    const struct team *team = collective->team;
    stop(collective, member, team->seats[member].calls[team->step % RING_SLOTS],
         slot_of(team, member)->label.kind);
}

void stop_for_remote_mismatch(const struct collective *collective, int member, enum kind kind) {
    static const char names[][20] = {
        [BARRIER] = "a barrier",
        [BCAST] = "a broadcast",
        [GATHER] = "a gather",
        [SCATTER] = "a scatter",
        [ALLGATHER] = "an allgather",
        [ALLTOALL] = "an all-to-all",
        [REDUCE] = "a reduction",
        [ALLREDUCE] = "an allreduce",
        [REDUCE_SCATTER] = "a reduce-scatter",
        [SCAN] = "a scan",
        [EXSCAN] = "an exclusive scan",
    };
    stop(collective, member, names[kind], kind);
}

// Prints the members that have not arrived at `step`, and returns whether there are any.
static bool print_absent(const struct team *team, uint64_t step, FILE *text) {
    int *absent = hls_allocate(team->size, sizeof *absent);
    int count = 0;
    for (int member = 0; member < team->size; member++)
        if (member != team->member && !stamp_has_reached(&slot_at(team, member, step)->stamp, step))
            absent[count++] = member_rank(team, member);
    if (count > 0)
        hls_print_ranks(text, absent, count);
    free(absent);
    return count > 0;
}

// A leader may be waiting for the others of its node to enter the next step.
static bool explain_plan(const struct plan *plan, FILE *text) {
    const struct team *local = plan->spread->local.team;
    for (int i = plan->message_count; i-- > 0;) {
        if (plan->messages[i]->state == REQUEST_PENDING) {
            explain_requests(&(struct request_list){1, &plan->messages[i]}, text);
            return true;
        }
    }
    return print_absent(local, local->step, text) || print_absent(local, local->step + 1, text);
}

void explain_collective(const void *subject, FILE *text) {
    const struct collective *collective = subject;
    const struct team *team = collective->team;
    uint64_t step = team->step + (collective->advance == advance_duet);
    if (!(team->spread ? explain_plan(team->spread->plan, text) : print_absent(team, step, text)))
        fputs("members that are in another collective, or name another root", text);
}
