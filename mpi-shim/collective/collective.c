// SPDX-License-Identifier: LGPL-3.0-or-later
// Runs collectives, one at a time on each communicator and in the order of their calls.
#include "mpi-shim/collective/collective.h"

#include "mpi-shim/collective/duet.h"
#include "mpi-shim/collective/sharers.h"
#include "mpi-shim/collective/spread.h"
#include "mpi-shim/p2p/progress.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/record/record.h"
#include "runtime/record/tally.h"

#include <stdlib.h>

struct background {
    struct ompi_request_t request;
    struct collective collective;
    struct loan loan;
    struct background *next_queued;
};

// Only the one whose turn it is gets polled, however many are open.
static void enqueue(struct team *team, struct background *background) {
    background->next_queued = NULL;
    *(team->first_queued ? &team->last_queued->next_queued : &team->first_queued) = background;
    team->last_queued = background;
}

static void pass_turn(struct team *team) {
    struct background *next = team->first_queued;
    if (next && next->collective.turn == team->finished) {
        team->first_queued = next->next_queued;
        request_poll(&next->request);
    }
    hls_ring(self.index); // Another thread may be waiting for the next.
}

static inline bool take_turn(struct collective *collective) {
    struct team *team = collective->team;
    if (team->finished != collective->turn || !collective->advance(collective))
        return false;
    HLS_IF_CHECKING(announce_end(collective));
    if (++team->finished != team->started)
        pass_turn(team);
    return true;
}

static bool advance_background(MPI_Request request) {
    struct collective *collective = &((struct background *)request)->collective;
    if (!take_turn(collective))
        return false;
    request->status.MPI_ERROR = collective->error;
    collective_release(collective);
    if (collective->reducer.op)
        op_release(collective->reducer.op);
    return true;
}

static void explain_background(const void *subject, FILE *text) {
    explain_collective(&((const struct background *)subject)->collective, text);
}

static void start_in_background(const struct collective *collective) {
    static const struct request_class class = {
        .advance = advance_background,
        .explain = explain_background,
    };
    struct background *background = request_create(&class, sizeof *background, collective->comm);
    background->collective = *collective;
    background->collective.loan = &background->loan;
    if (collective->reducer.op)
        object_retain(&collective->reducer.op->object);
    *collective->request = &background->request;
    if (collective->turn == collective->team->finished)
        request_advance(&background->request);
    else
        enqueue(collective->team, background);
}

// A reduction's input is one block, though its `input_count` is 0.
static void tally_input(const struct collective *collective) {
    size_t bytes = collective->reducer.op ? collective->input.first.bytes : 0;
    for (int i = 0; i < collective->input_count; i++)
        bytes += block_of(&collective->input, i).bytes;
    hls_add_to(&hls_tallies[self.index].collective_bytes, bytes);
}

int collective_run(struct collective *collective, int error) {
    if (error) {
        collective_release(collective);
        return error;
    }
    if (__builtin_expect(hls_tallies != NULL, false))
        tally_input(collective);
    collective->call = self.call;
    collective->team = collective->comm->team ?: team_join(collective->comm);
    if (__builtin_expect(collective->team->spread != NULL, false))
        collective->advance = advance_across_nodes;
    if (collective->team->is_in_duet) {
        collective->team->is_in_duet = false;
        collective->advance = advance_duet;
    } else {
        count_collective(collective->team);
        HLS_IF_CHECKING(announce_output(collective));
    }
    collective->turn = collective->team->started++;
    if (collective->request) {
        start_in_background(collective);
        return MPI_SUCCESS;
    }
    if (__builtin_expect(hls_current_heap != NULL, false))
        stop_if_members_are_parked(collective);
    if (__builtin_expect(hls_collector != NULL, false) && collective->comm->size == hls_job->size)
        hls_collector->collective(self.call);
    HLS_APART struct loan loan;
    collective->loan = &loan;
    WAIT_EXPLAINED(take_turn(collective), explain_collective, collective);
    collective->loan = NULL;
    if (collective->scratch || collective->input.list || collective->output.list)
        collective_release(collective);
    return collective->error;
}
