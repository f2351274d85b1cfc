// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "mpi-shim/communicator/group.h"
#include "mpi-shim/core/object.h"

#pragma GCC visibility push(hidden)

// A communicator's messages are told apart by its context plus one of these.
enum context_offset {
    CONTEXT_USER,
    CONTEXT_COLLECTIVE,
    CONTEXT_CREATION,
    CONTEXT_ANSWERS, // From the targets of one-sided operations.
    CONTEXTS_PER_COMM,
};

struct ompi_communicator_t {
    struct object object;
    int rank;
    int size;
    // Equal on all members, and never used again by any rank of the job. It is also the key of
    // the commons in which the members on a node meet for collectives.
    uint64_t context;
    MPI_Group group;
    MPI_Group peers;   // Whom messages address: `group`, or an intercommunicator's remote group.
    struct team *team; // The collectives' state.
    struct topology *topology;
    struct attributes *attributes;
    MPI_Errhandler errhandler;
    MPI_Info info;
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

// Takes over a reference to each group; `remote` is NULL for an intracommunicator. The error
// handler is that of `parent`.
MPI_Comm comm_create(MPI_Comm parent, MPI_Group group, MPI_Group remote, uint64_t context);
void comm_release(MPI_Comm comm);

// A collective: gives a window or file a duplicate of an intracommunicator, with nothing attached.
MPI_Comm comm_private_copy(MPI_Comm comm);

// MPI_Init calls the first. MPI_Finalize begins with the second, which deletes the attributes of
// MPI_COMM_SELF and then of MPI_COMM_WORLD.
void comms_start(void);
int comms_delete_attributes(void);

#pragma GCC visibility pop
