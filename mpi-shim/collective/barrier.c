// SPDX-License-Identifier: LGPL-3.0-or-later
// One step. Cost: a cache line from each other member, or in a large team one from each level.
#include "mpi-shim/collective/calls.h"
#include "mpi-shim/collective/duet.h"

bool advance_barrier(struct collective *collective) {
    struct team *team = collective->team;
    if (collective->phase == 0) {
        if (!next_slot(team))
            return false;
        arrive(team, &(struct arrival){collective->call, .kind = BARRIER});
        collective->phase++;
    }
    if (!all_have_arrived(team))
        return false;
    read_slot(collective, team->member > 0 ? team->member - 1 : team->size - 1);
    return true;
}

INLINED int launch_barrier(struct arguments arguments, MPI_Comm comm, MPI_Request *request) {
    (void)arguments;
    struct collective barrier = {
        .kind = BARRIER, .comm = comm, .request = request, .advance = advance_barrier};
    return collective_run(&barrier, MPI_SUCCESS);
}

DEFINE_CALL(Barrier, comm, request) {
    if (!request && can_begin_duet(comm->team) &&
        begin_duet(comm->team, &(struct duet_call){.kind = BARRIER}))
        return MPI_SUCCESS;
    return launch_barrier((struct arguments){0}, comm, request);
}
