// SPDX-License-Identifier: LGPL-3.0-or-later
// The calls that make objects, whose handles must not stay in HLS data. site/handles.c says why
// only MPICH needs them. Communicators are in parties.c, and MPI_Type_commit in mixed.c.
#include "runtime/site/mpi/objects.h"

#include "runtime/site/site.h"

int note_handle(int error, const void *place, const char *call) {
    if (sizeof(MPI_Comm) == sizeof(int) && !error && hls_range_holds(hls_segment.data, place) &&
        *(const MPI_Comm *)place != MPI_COMM_NULL)
        hls_site_note_handle(place, call);
    return error;
}

#ifdef FOR_MPICH

#define MAKER(Name, parameters, arguments)                                  \
    INTERCEPT_UNLESS(Name, parameters, arguments, !may_be_shared(result)) { \
        return note_handle(real_##Name arguments, result, "MPI_" #Name);    \
    }

MAKER(Type_dup, (MPI_Datatype type, MPI_Datatype *result), (type, result))
MAKER(Op_create,
      (void (*function)(void *, void *, int *, MPI_Datatype *), int commutes, MPI_Op *result),
      (function, commutes, result))
MAKER(Info_create, (MPI_Info * result), (result))
MAKER(Comm_group, (MPI_Comm comm, MPI_Group *result), (comm, result))
MAKER(Group_incl, (MPI_Group group, int count, const int ranks[], MPI_Group *result),
      (group, count, ranks, result))
MAKER(Group_excl, (MPI_Group group, int count, const int ranks[], MPI_Group *result),
      (group, count, ranks, result))

#endif
