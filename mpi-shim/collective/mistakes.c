// SPDX-License-Identifier: LGPL-3.0-or-later
// What is said when the members of a team do not call the same collectives.
#include "mpi-shim/collective/collective.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/stacks/source.h"
#include "runtime/sync/stall.h"

#include <stdlib.h>

void stop_for_mismatch(const struct collective *collective, int member) {
    const struct team *team = collective->team;
    bool is_alike = slot_of(team, member)->label.kind == collective->kind;
    hls_stop(EXIT_FAILURE,
             "rank %d is in %s (%s) where rank %d is in %s%s; the members of a communicator must "
             "call the same collectives in the same order",
             self.rank, collective->call, hls_source_line(hls_users_code(NULL)),
             member_rank(team, member), team->seats[member].calls[team->step % RING_SLOTS],
             is_alike ? " with another root or count, or after other collectives" : "");
}

void explain_collective(const void *subject, FILE *text) {
    const struct team *team = ((const struct collective *)subject)->team;
    int *absent = hls_allocate(team->size, sizeof *absent);
    int count = 0;
    for (int member = 0; member < team->size; member++)
        if (!has_arrived(team, member))
            absent[count++] = member_rank(team, member);
    if (count > 0)
        hls_print_ranks(text, absent, count);
    else
        fputs("members that are in another collective, or name another root", text);
    free(absent);
}
