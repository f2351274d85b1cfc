// SPDX-License-Identifier: LGPL-3.0-or-later
// The carrier, as an ordinary MPI program with one process per node. Errors are fatal.
#include "runtime/export.h"
#include "runtime/network/open-mpi/namespace.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SLOTS = 8,
    TESTS_PER_FRAME = 16,
    SECONDS_FOR_STARTER = 5,
    LARGEST_COUNT = 1 << 30
};

// Frames travel on MPI_COMM_WORLD, and land in a ring of receives that are always posted.
static MPI_Request slots[SLOTS];
static _Alignas(max_align_t) char frames[SLOTS][HLS_FRAME_MAX];
static int next_slot;
static MPI_Request *emptied_slot;
static MPI_Comm freight;
static int this_node;

static struct {
    int count;
    int capacity;
    MPI_Request *requests;
    void **tokens;
    int *finished;
} pending;

// After news from a socket, Open MPI would ask the kernel for more before it returns with that.
static void end_progress_at_first_news(void) {
    enum {
        EVLOOP_ONCE = 1 // libevent's.
    };
    int (*set_flags)(int) = dlsym(RTLD_DEFAULT, "opal_progress_set_event_flag");
    if (set_flags)
        set_flags(set_flags(0) | EVLOOP_ONCE);
}

static void start(int *node, int *node_count) {
    int level;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &this_node);
    MPI_Comm_size(MPI_COMM_WORLD, node_count);
    MPI_Comm_dup(MPI_COMM_WORLD, &freight);
    for (int i = 0; i < SLOTS; i++) {
        MPI_Recv_init(frames[i], HLS_FRAME_MAX, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
                      &slots[i]);
        MPI_Start(&slots[i]);
    }
    end_progress_at_first_news();
    *node = this_node;
}

static void *resize(void *block, size_t item_bytes) {
    block = reallocarray(block, pending.capacity, item_bytes);
    if (!block) {
        fprintf(stderr, "hlsrun: out of memory for %d messages to other nodes\n", pending.count);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    return block;
}

static MPI_Request *add_pending(void *token) {
    adopt_thread();
    if (pending.count == pending.capacity) {
        pending.capacity = 2 * pending.capacity + SLOTS;
        pending.requests = resize(pending.requests, sizeof(MPI_Request));
        pending.tokens = resize(pending.tokens, sizeof(void *));
        pending.finished = resize(pending.finished, sizeof(int));
    }
    pending.tokens[pending.count] = token;
    return &pending.requests[pending.count++];
}

static void send_frame(int node, const void *frame, size_t bytes, void *token) {
    MPI_Request *request = add_pending(token);
    MPI_Isend(frame, (int)bytes, MPI_BYTE, node, 0, MPI_COMM_WORLD, request);
    int done;
    MPI_Test(request, &done, MPI_STATUS_IGNORE);
    if (done)
        client()->finished(pending.tokens[--pending.count]);
}

// Counts are ints, so more bytes than one holds are a single item of a type made for them.
static int describe(size_t bytes, MPI_Datatype *type) {
    *type = MPI_BYTE;
    if (bytes <= LARGEST_COUNT)
        return (int)bytes;
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, MPI_BYTE};
    MPI_Type_contiguous(LARGEST_COUNT, MPI_BYTE, &parts[0]);
    int counts[] = {(int)(bytes / LARGEST_COUNT), (int)(bytes % LARGEST_COUNT)};
    MPI_Type_create_struct(2, counts, (MPI_Aint[]){0, (MPI_Aint)bytes - counts[1]}, parts, type);
    MPI_Type_commit(type);
    MPI_Type_free(&parts[0]);
    return 1;
}

static void ship(int node, void *frame, size_t frame_bytes, int tag, const void *data, size_t bytes,
                 void *token) {
    cork_next_write(1);
    send_frame(node, frame, frame_bytes, frame);
    MPI_Request *request = add_pending(token);
    MPI_Datatype type;
    int count = describe(bytes, &type);
    MPI_Issend(data, count, type, node, tag, freight, request);
    uncork();
    if (type != MPI_BYTE)
        MPI_Type_free(&type);
}

static void fetch(int node, int tag, void *room, size_t bytes, void *token) {
    MPI_Request *request = add_pending(token);
    MPI_Datatype type;
    int count = describe(bytes, &type);
    MPI_Irecv(room, count, type, node, tag, freight, request);
    if (type != MPI_BYTE)
        MPI_Type_free(&type);
}

static void meet(void *token) {
    MPI_Ibarrier(freight, add_pending(token));
}

static bool finish_pending(void) {
    int count;
    MPI_Testsome(pending.count, pending.requests, &count, pending.finished, MPI_STATUSES_IGNORE);
    if (count <= 0)
        return false;
    for (int i = 0; i < count; i++)
        client()->finished(pending.tokens[pending.finished[i]]);
    int kept = 0;
    for (int i = 0; i < pending.count; i++) {
        pending.requests[kept] = pending.requests[i];
        pending.tokens[kept] = pending.tokens[i];
        kept += pending.requests[i] != MPI_REQUEST_NULL;
    }
    pending.count = kept;
    return true;
}

// The slot is posted again only at the next call, when its frame has been answered.
static bool take_frame(void) {
    if (emptied_slot)
        MPI_Start(emptied_slot);
    emptied_slot = NULL;
    int arrived, bytes;
    MPI_Status status;
    MPI_Test(&slots[next_slot], &arrived, &status);
    if (!arrived)
        return false;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    client()->arrived(frames[next_slot], bytes, status.MPI_SOURCE);
    emptied_slot = &slots[next_slot];
    next_slot = (next_slot + 1) % SLOTS;
    return true;
}

// A test that finds nothing costs a system call, so a poll ends at its first news. Testing many
// operations takes long, so that many frames may go first.
static bool look_for_news(void) {
    static int polls_since_test;
    if (polls_since_test++ <= pending.count / TESTS_PER_FRAME)
        return take_frame() || finish_pending();
    polls_since_test = 0;
    return finish_pending() || take_frame();
}

// Open MPI follows the data of a shipment with a message that ends it.
static bool poll_once(void) {
    adopt_thread();
    if (pending.count == 0)
        return take_frame();
    cork_next_write(HLS_FRAME_MAX + 1);
    bool has_news = look_for_news();
    uncork();
    return has_news;
}

static void share(const void *own, int bytes, void *all) {
    MPI_Allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, freight);
}

static void collect(const void *own, const int *counts, const int *starts, void *all) {
    MPI_Gatherv(own, counts[this_node], MPI_BYTE, all, counts, starts, MPI_BYTE, 0, freight);
}

static void stop(void) {
    for (int i = 0; i < SLOTS; i++) {
        if (&slots[i] != emptied_slot)
            MPI_Cancel(&slots[i]);
        MPI_Request_free(&slots[i]);
    }
    MPI_Finalize();
}

static void abort_job(int status) {
    adopt_thread();
    // Open MPI would say that a rank has aborted, and give the number of the node.
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    MPI_Abort(MPI_COMM_WORLD, status);
}

// Open MPI 5 calls its fatal handler, with no error code, as soon as a node's connection closes.
// That node has said why it ended, but the job would get this one's status instead of its. So
// mpirun is given the time to end the job first.
HLS_EXPORT void ompi_mpi_errors_are_fatal_comm_handler(MPI_Comm *comm, int *error, ...) {
    va_list rest;
    va_start(rest, error);
    const char *call = va_arg(rest, const char *);
    va_end(rest);
    if (!error)
        sleep(SECONDS_FOR_STARTER);
    ((MPI_Comm_errhandler_function *)dlsym(RTLD_NEXT, __func__))(comm, error, call, NULL);
}

HLS_EXPORT const struct hls_carrier hls_carrier = {
    start, send_frame, ship, fetch,           meet,      poll_once,
    share, collect,    stop, change_mappings, abort_job,
};
