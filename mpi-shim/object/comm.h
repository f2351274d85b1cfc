// SPDX-License-Identifier: LGPL-3.0-or-later
// A communicator as every layer sees it. Making and freeing one is collective, and so is left to
// communicator/.
#pragma once

#include "mpi-shim/object/group.h"

// A communicator's messages are told apart by its context plus one of these.
enum context_offset {
    CONTEXT_USER,
    CONTEXT_COLLECTIVE,
    CONTEXT_CREATION,
    CONTEXT_ANSWERS, // From the targets of one-sided operations.
    CONTEXT_NEIGHBORS,
    CONTEXT_PARTITIONS, // For pairing the two ends of partitioned messages.
    CONTEXTS_PER_COMM,
};

struct ompi_communicator_t {
    struct object object;
    int rank;
    int size;
    // Equal on all members, and never used again by any rank of the job. It is also the key of
    // the memory in which the members on a node meet for collectives.
    uint64_t context;
    MPI_Group group;
    MPI_Group peers;   // Whom messages address: `group`, or an intercommunicator's remote group.
    struct team *team; // The collectives' state.
    struct topology *topology;
    struct attributes *attributes;
    MPI_Errhandler errhandler; // NULL in a private one whose owner raises the errors.
    MPI_Info info;
    void (*destroy)(MPI_Comm comm); // Its maker's, since a request may hold the last reference.
    char name[MPI_MAX_OBJECT_NAME];
};

static inline bool comm_is_inter(MPI_Comm comm) {
    return comm->peers != comm->group;
}

static inline int check_comm(MPI_Comm comm) {
    return object_is(comm, OBJECT_COMM)
               ? MPI_SUCCESS
               : mpi_error(MPI_ERR_COMM, "the communicator is null or freed");
}

// Invokes the communicator's error handler, or MPI_COMM_WORLD's if `comm` is not valid, and
// returns `error`.
int comm_raise(MPI_Comm comm, int error) __attribute__((cold));

static inline int comm_result(MPI_Comm comm, int error) {
    return error ? comm_raise(comm, error) : MPI_SUCCESS;
}

// For calls that have no communicator, window or file.
static inline int world_result(int error) {
    return comm_result(MPI_COMM_WORLD, error);
}

static inline int check_intra(MPI_Comm comm) {
    int error = check_comm(comm);
    return error || !comm_is_inter(comm)
               ? error
               : mpi_error(MPI_ERR_COMM, "an intercommunicator cannot be used here");
}

static inline int check_inter(MPI_Comm comm) {
    int error = check_comm(comm);
    return error || comm_is_inter(comm) ? error
                                        : mpi_error(MPI_ERR_COMM, "it is not an intercommunicator");
}

static inline void comm_release(MPI_Comm comm) {
    if (object_release(&comm->object))
        comm->destroy(comm);
}
