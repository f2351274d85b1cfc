// SPDX-License-Identifier: LGPL-3.0-or-later
// Probes, and the receives of the messages that matched probes set aside.
#include "mpi-shim/datatype/writes.h"
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/p2p/transfer.h"
#include "runtime/job/memory.h"

#include <stdlib.h>

struct ompi_message_t {
    struct object object;
    MPI_Comm comm;
    struct unexpected *unexpected;
};

PREDEFINED_STORAGE(ompi_predefined_message_t, struct ompi_message_t, 256);

struct ompi_predefined_message_t ompi_message_null = {
    .value.object = PREDEFINED_OBJECT(OBJECT_NULL, 0),
};
struct ompi_predefined_message_t ompi_message_no_proc = {
    .value = {PREDEFINED_OBJECT(OBJECT_MESSAGE, 1), MPI_COMM_WORLD, NULL},
};

FORTRAN_CONVERSIONS(Message, MPI_Message, OBJECT_MESSAGE, MPI_MESSAGE_NULL, MPI_MESSAGE_NO_PROC)

static MPI_Message set_aside(struct unexpected *unexpected, MPI_Comm comm) {
    unexpected_remove(unexpected);
    object_retain(&comm->object);
    MPI_Message message = hls_allocate(1, sizeof *message);
    *message = (struct ompi_message_t){NEW_OBJECT(OBJECT_MESSAGE), comm, unexpected};
    return message;
}

// Matches the message too, unless `message` is NULL.
static bool look(const struct route *route, MPI_Message *message, MPI_Status *status) {
    if (route->peer == MPI_PROC_NULL) {
        status_copy(status, &(MPI_Status)NO_PROCESS_STATUS);
        if (message)
            *message = MPI_MESSAGE_NO_PROC;
        return true;
    }
    struct unexpected *found = unexpected_find(receive_key(route));
    if (!found)
        return false;
    if (status != MPI_STATUS_IGNORE)
        protocol_describe(found, status);
    if (message)
        *message = set_aside(found, route->comm);
    return true;
}

bool message_has_come(struct route route, MPI_Status *status) {
    return look(&route, NULL, status);
}

// Blocks when `flag` is NULL.
static int probe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                 MPI_Status *status) {
    int error = check_source(comm, source, tag);
    if (error)
        return error;
    struct route route = {comm, CONTEXT_USER, source, tag};
    if (!flag) {
        WAIT_EXPLAINED(look(&route, message, status), explain_route, &route);
        return MPI_SUCCESS;
    }
    *flag = look(&route, message, status);
    if (!*flag) {
        progress_or_yield();
        *flag = look(&route, message, status);
    }
    if (!*flag && message)
        *message = MPI_MESSAGE_NULL;
    return MPI_SUCCESS;
}

DEFINE_CALL(Probe, source, tag, comm, status) {
    return probe(source, tag, comm, NULL, NULL, status);
}

DEFINE_CALL(Iprobe, source, tag, comm, flag, status) {
    return probe(source, tag, comm, flag, NULL, status);
}

DEFINE_CALL(Mprobe, source, tag, comm, message, status) {
    return probe(source, tag, comm, NULL, message, status);
}

DEFINE_CALL(Improbe, source, tag, comm, flag, message, status) {
    return probe(source, tag, comm, flag, message, status);
}

static bool is_message(const MPI_Message *message) {
    return message && object_is(*message, OBJECT_MESSAGE);
}

static MPI_Comm comm_of(const MPI_Message *message) {
    return is_message(message) ? (*message)->comm : MPI_COMM_WORLD;
}

static int receive_matched(struct items items, MPI_Message *handle, MPI_Request *request) {
    if (!is_message(handle))
        return mpi_error(MPI_ERR_REQUEST, "the message is null or has been received");
    int error = check_items(items);
    if (error)
        return error;
    MPI_Message message = *handle;
    *handle = MPI_MESSAGE_NULL;
    if (message == MPI_MESSAGE_NO_PROC) {
        *request = request_create_complete(message->comm);
        (*request)->status = (MPI_Status)NO_PROCESS_STATUS;
        return MPI_SUCCESS;
    }
    struct span data = span_of_items(items);
    ANNOUNCE_WRITE(&data, self.index);
    struct receive *receive =
        receive_create(&(struct route){.comm = message->comm}, &data, items.type);
    protocol_accept(receive, message->unexpected);
    *request = &receive->request;
    comm_release(message->comm);
    object_retire(&message->object);
    object_free(&message->object);
    return MPI_SUCCESS;
}

DEFINE_CALL(Imrecv, items, message, request) {
    MPI_Comm comm = comm_of(message);
    return comm_result(comm, receive_matched(items, message, request));
}

DEFINE_CALL(Mrecv, items, message, status) {
    MPI_Request request;
    return PMPI_Imrecv((void *)items.address, items.count, items.type, message, &request)
               ?: PMPI_Wait(&request, status);
}
