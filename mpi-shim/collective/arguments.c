// SPDX-License-Identifier: LGPL-3.0-or-later
// Checks the arguments that collectives have in common, and describes their buffers as blocks.
#include "mpi-shim/collective/buffers.h"
#include "runtime/job/memory.h"

#include <stdlib.h>
#include <sys/param.h>

void hold_type(struct collective *collective, MPI_Datatype type) {
    if (powerof2(collective->held_count))
        collective->held_types = hls_resize(collective->held_types, 2 * collective->held_count + 1,
                                            sizeof(MPI_Datatype));
    collective->held_types[collective->held_count++] = type;
    object_retain(&type->object);
}

void collective_release(struct collective *collective) {
    for (int i = 0; i < collective->held_count; i++)
        type_release(collective->held_types[i]);
    free(collective->held_types);
    free(collective->input.list);
    free(collective->output.list);
    free(collective->scratch);
}

int describe_listed_blocks(struct collective *collective, struct blocks *blocks,
                           struct buffer listing, int count) {
    const void *buffer = listing.address;
    if (count > 0 && (!listing.counts || (!listing.displacements && !listing.wide_displacements)))
        return mpi_error(MPI_ERR_ARG, "an array of counts or displacements is NULL");
    blocks->list = hls_allocate(count, sizeof *blocks->list);
    for (int i = 0; i < count; i++) {
        MPI_Datatype type = listing.types ? listing.types[i] : listing.type;
        // Programs leave the types of empty blocks null.
        if (listing.types && listing.counts[i] == 0)
            continue;
        ptrdiff_t at =
            listing.displacements ? listing.displacements[i] : listing.wide_displacements[i];
        int error = check_data(buffer ?: (void *)at, listing.counts[i], type);
        if (error)
            return error;
        if (collective->request && (listing.types || i == 0))
            hold_type(collective, type);
        at *= listing.types ? 1 : type->extent;
        blocks->list[i] = span_of((const char *)buffer + at, listing.counts[i], type);
    }
    return MPI_SUCCESS;
}

void copy_input_from(struct collective *collective, const struct blocks *blocks, int count) {
    struct blocks original = *blocks;
    size_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += block_of(&original, i).bytes;
    char *end = collective->scratch = hls_resize(NULL, bytes, 1);
    collective->input = (struct blocks){
        .first = span_of_bytes(end, original.first.bytes),
        .step = count > 1 ? (ptrdiff_t)original.first.bytes : 0,
        .list = original.list ? hls_allocate(count, sizeof *original.list) : NULL,
    };
    for (int i = 0; i < count; i++) {
        struct span block = block_of(&original, i);
        struct span copy = span_of_bytes(end, block.bytes);
        span_copy(&copy, 0, &block, 0, block.bytes);
        if (collective->input.list)
            collective->input.list[i] = copy;
        end += block.bytes;
    }
}

int find_role(struct collective *collective, int root, struct role *role) {
    MPI_Comm comm = collective->comm;
    bool is_inter = comm_is_inter(comm);
    collective->root = is_inter ? 0 : root;
    collective->named_root = root;
    role->is_root = root == (is_inter ? MPI_ROOT : comm->rank);
    role->is_peer = (unsigned)root < (unsigned)comm->peers->size;
    role->root = team_first_peer(comm) + (role->is_peer ? root : 0);
    if (role->is_peer || (is_inter && (root == MPI_ROOT || root == MPI_PROC_NULL)))
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_ROOT, "root %d is outside a communicator of %d", root,
                     comm->peers->size);
}
