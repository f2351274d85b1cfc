// SPDX-License-Identifier: LGPL-3.0-or-later
// Partitioned messages. When the sender makes its request, it tells the receiver of a context for
// the two alone, their *channel*. Each of the sender's partitions is then an ordinary message
// there, tagged with its number, and travels as soon as it is ready.
#include "mpi-shim/datatype/writes.h"
#include "mpi-shim/object/info.h"
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/p2p/transfer.h"
#include "runtime/job/memory.h"
#include "runtime/transport/keyed-memory.h"

#include <stdlib.h>
#include <sys/param.h>

// How the sender cuts its buffer.
struct terms {
    uint64_t context;
    size_t part_bytes;
    size_t part_count;
};

struct partitioned {
    struct ompi_request_t request;
    struct transfer transfer; // Its count is that of the caller's own partitions.
    size_t item_count;        // In each of those.
    struct terms terms;
    MPI_Request introduction; // The receive of the terms, until they have been read.
    struct ompi_communicator_t *channel;
    MPI_Request *parts; // NULL for a message that has not begun.
    size_t settled;     // Those before this are over.
    char *stage;        // For a receiver whose items the sender's partitions cut through.
};

static struct route route_of_part(const struct partitioned *whole, size_t part) {
    return (struct route){whole->channel, CONTEXT_USER, whole->transfer.peer, (int)part};
}

static struct span items_of(const struct partitioned *whole, size_t first, size_t count) {
    MPI_Datatype type = whole->transfer.items.type;
    return span_of((const char *)whole->transfer.items.address + first * type->extent, count, type);
}

static size_t own_part_bytes(const struct partitioned *whole) {
    return whole->item_count * whole->transfer.items.type->size;
}

static void open_channel(struct partitioned *whole) {
    MPI_Comm comm = whole->transfer.comm;
    whole->channel = hls_allocate(1, sizeof *whole->channel);
    *whole->channel = (struct ompi_communicator_t){PREDEFINED_OBJECT(OBJECT_COMM, 0),
                                                   comm->rank,
                                                   comm->size,
                                                   whole->terms.context,
                                                   comm->group,
                                                   .peers = comm->peers};
    whole->parts = hls_allocate(whole->terms.part_count, sizeof(MPI_Request));
}

static bool is_over(const struct partitioned *whole, size_t part) {
    return whole->parts[part] && whole->parts[part]->state != REQUEST_PENDING;
}

// Parks the request otherwise.
static bool all_are_over(struct partitioned *whole) {
    for (; whole->settled < whole->terms.part_count; whole->settled++) {
        MPI_Request part = whole->parts[whole->settled];
        whole->request.is_parked = !part; // Until MPI_Pready.
        if (!part || request_awaits(&whole->request, part))
            return false;
    }
    return true;
}

static void end_round(struct partitioned *whole) {
    MPI_Status *status = &whole->request.status;
    for (size_t part = 0; part < whole->terms.part_count; part++) {
        status->MPI_ERROR = status->MPI_ERROR ?: whole->parts[part]->status.MPI_ERROR;
        status->_ucount += whole->parts[part]->status._ucount;
        request_destroy(whole->parts[part]);
        whole->parts[part] = NULL;
    }
    whole->settled = 0;
}

static bool advance_send(MPI_Request request) {
    struct partitioned *whole = (struct partitioned *)request;
    if (!all_are_over(whole))
        return false;
    end_round(whole);
    return true;
}

static void read_terms(struct partitioned *whole) {
    request_destroy(whole->introduction);
    whole->introduction = NULL;
    open_channel(whole);
    size_t item_bytes = whole->transfer.items.type->size;
    if (item_bytes > 0 && whole->terms.part_bytes % item_bytes != 0)
        whole->stage = hls_resize(NULL, whole->transfer.items.count, own_part_bytes(whole));
}

// Those bytes of the receiver's stream that the sender's partition fills.
static struct span room_for(const struct partitioned *whole, size_t part) {
    size_t total = whole->transfer.items.count * own_part_bytes(whole);
    size_t start = MIN(part * whole->terms.part_bytes, total);
    size_t bytes = MIN(whole->terms.part_bytes, total - start);
    if (whole->stage)
        return span_of_bytes(whole->stage + start, bytes);
    size_t item_bytes = whole->transfer.items.type->size ?: 1;
    return items_of(whole, start / item_bytes, bytes / item_bytes);
}

// Returns false while the terms are not known.
static bool post_receives(struct partitioned *whole) {
    if (whole->introduction && request_awaits(&whole->request, whole->introduction))
        return false;
    if (whole->introduction)
        read_terms(whole);
    if (whole->terms.part_count > 0 && !whole->parts[0])
        for (size_t part = 0; part < whole->terms.part_count; part++)
            whole->parts[part] =
                message_start_receive(route_of_part(whole, part), room_for(whole, part));
    return true;
}

// A staged message arrives as a whole.
static bool advance_receive(MPI_Request request) {
    struct partitioned *whole = (struct partitioned *)request;
    if (!post_receives(whole) || !all_are_over(whole))
        return false;
    end_round(whole);
    bool has_peer = whole->transfer.peer != MPI_PROC_NULL;
    request->status.MPI_SOURCE = whole->transfer.peer;
    request->status.MPI_TAG = has_peer ? whole->transfer.tag : MPI_ANY_TAG;
    if (whole->stage) {
        struct span room = items_of(whole, 0, whole->transfer.items.count * whole->item_count);
        struct span staged = span_of_bytes(whole->stage, request->status._ucount);
        ANNOUNCE_WRITE(&room, self.index);
        span_copy(&room, 0, &staged, 0, staged.bytes);
    }
    return true;
}

static int start(MPI_Request request) {
    request_advance(request);
    return MPI_SUCCESS;
}

static int destroy(MPI_Request request) {
    struct partitioned *whole = (struct partitioned *)request;
    // Terms that are yet to come must not reach a later request.
    static struct terms unwanted;
    if (whole->introduction && whole->introduction->state == REQUEST_PENDING) {
        ((struct receive *)whole->introduction)->data.base = (char *)&unwanted;
        whole->introduction->abandoned = true;
    } else if (whole->introduction) {
        request_destroy(whole->introduction);
    }
    type_release(whole->transfer.items.type);
    free(whole->channel);
    free(whole->parts);
    free(whole->stage);
    return MPI_SUCCESS;
}

static void explain_send(const void *subject, FILE *text) {
    const struct partitioned *whole = subject;
    if (whole->parts[whole->settled])
        explain_requests(&(struct request_list){1, &whole->parts[whole->settled]}, text);
    else
        fprintf(text, "MPI_Pready on partition %zu", whole->settled);
}

static void explain_receive(const void *subject, FILE *text) {
    struct route route = transfer_route(&((const struct partitioned *)subject)->transfer);
    fputs("the partitions of ", text);
    explain_route(&route, text);
}

static const struct request_class send_class = {
    .advance = advance_send,
    .start = start,
    .destroy = destroy,
    .explain = explain_send,
};

static const struct request_class receive_class = {
    .advance = advance_receive,
    .start = start,
    .destroy = destroy,
    .explain = explain_receive,
};

// The receiver may use no wildcards, so its arguments are checked like the sender's.
static int create(const struct request_class *class, struct transfer transfer, MPI_Count item_count,
                  MPI_Request *request) {
    struct transfer checked = transfer;
    checked.items.count = item_count == 0 ? MIN(transfer.items.count, 0) : transfer.items.count;
    int error = check_send(&checked) ?: check_count(item_count);
    if (error)
        return error;
    struct partitioned *whole = request_create(class, sizeof *whole, transfer.comm);
    *whole = (struct partitioned){whole->request, transfer, .item_count = item_count};
    whole->request.state = REQUEST_INACTIVE;
    object_retain(&transfer.items.type->object);
    *request = &whole->request;

    struct route route = {transfer.comm, CONTEXT_PARTITIONS, transfer.peer, transfer.tag};
    struct span terms = span_of_bytes(&whole->terms, sizeof whole->terms);
    if (class == &receive_class) {
        whole->introduction = message_start_receive(route, terms);
        return MPI_SUCCESS;
    }
    whole->terms = (struct terms){hls_fresh_keys(1), own_part_bytes(whole), transfer.items.count};
    open_channel(whole);
    if (transfer.peer != MPI_PROC_NULL)
        protocol_send_eagerly(&route, &terms, 0);
    return MPI_SUCCESS;
}

DEFINE_CALL(Psend_init, buffer, partitions, count, type, destination, tag, comm, info, request) {
    struct transfer send = {{buffer, partitions, type}, destination, tag, comm};
    return create(&send_class, send, count, request);
}

DEFINE_CALL(Precv_init, buffer, partitions, count, type, source, tag, comm, info, request) {
    struct transfer receive = {{buffer, partitions, type}, source, tag, comm};
    return create(&receive_class, receive, count, request);
}

static int check_partitioned(MPI_Request request, const struct request_class *class) {
    if (object_is(request, OBJECT_REQUEST) && request->class == class)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_REQUEST, "the request is not from %s",
                     class == &send_class ? "MPI_Psend_init" : "MPI_Precv_init");
}

static int check_partition(const struct partitioned *whole, int partition) {
    if (partition >= 0 && partition < whole->transfer.items.count)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_ARG, "there is no partition %d among %d", partition,
                     whole->transfer.items.count);
}

static int send_partition(struct partitioned *whole, int partition) {
    int error = check_partition(whole, partition);
    if (error)
        return error;
    if (whole->request.state != REQUEST_PENDING || whole->parts[partition])
        return mpi_error(MPI_ERR_REQUEST,
                         "partition %d is ready already, or MPI_Start has not been called",
                         partition);
    whole->parts[partition] =
        message_start_send(route_of_part(whole, partition),
                           items_of(whole, partition * whole->item_count, whole->item_count));
    if ((size_t)partition == whole->settled)
        request_unpark(&whole->request);
    return MPI_SUCCESS;
}

// The partitions are the entries of `list` from `first` to `last` or, without one, those numbers.
static int send_partitions(MPI_Request request, const int *list, long first, long last) {
    int error = check_partitioned(request, &send_class);
    if (error)
        return world_result(error);
    for (long i = first; i <= last && !error; i++)
        error = send_partition((struct partitioned *)request, list ? list[i] : (int)i);
    hls_ring(self.index); // Another thread may be waiting for the request.
    return comm_result(request->comm, error);
}

DEFINE_CALL(Pready, partition, request) {
    return send_partitions(request, NULL, partition, partition);
}

DEFINE_CALL(Pready_range, first, last, request) {
    return send_partitions(request, NULL, first, last);
}

DEFINE_CALL(Pready_list, count, partitions, request) {
    int error = check_count(count) ?: count > 0 ? check_given(partitions) : MPI_SUCCESS;
    return world_result(error) ?: send_partitions(request, partitions, 0, count - 1L);
}

static bool has_arrived(const struct partitioned *whole, size_t partition) {
    if (whole->request.state != REQUEST_PENDING)
        return true;
    size_t part_bytes = whole->terms.part_bytes;
    if (whole->introduction || whole->stage || part_bytes == 0)
        return false;
    size_t start = partition * own_part_bytes(whole);
    size_t end = MIN(howmany(start + own_part_bytes(whole), part_bytes), whole->terms.part_count);
    for (size_t part = start / part_bytes; part < end; part++)
        if (!is_over(whole, part))
            return false;
    return true;
}

DEFINE_CALL(Parrived, request, partition, flag) {
    if (request == MPI_REQUEST_NULL)
        return world_result(check_given(flag) ?: give(flag, true));
    int error = check_partitioned(request, &receive_class);
    if (error)
        return world_result(error);
    const struct partitioned *whole = (struct partitioned *)request;
    error = check_partition(whole, partition) ?: check_given(flag);
    if (!error && !has_arrived(whole, partition))
        progress_or_yield();
    return comm_result(request->comm, error ?: give(flag, has_arrived(whole, partition)));
}
