// SPDX-License-Identifier: LGPL-3.0-or-later
// The system calls that move data. A read takes runs that lie close together in one call, gaps
// included, and filters those out. A write cannot do the like, since the gaps may be written at the
// same moment through another open of the file, so it costs a call per run.
#include "mpi-shim/io/disk.h"

#include "runtime/job/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    STAGE_BYTES = 1 << 20,    // Scattered memory passes through a buffer of this size.
    WINDOW_BYTES = 256 << 10, // Small enough to stay in the cache.
    WIDEST_GAP = 4096,        // Copying this much costs about as much as a system call.
    END_OF_FILE = -1,         // Stops a transfer as an errno does.
};

struct transfer {
    const struct view *view;
    int descriptor;
    MPI_Offset position;
    char *memory; // Both advance as bytes are moved.

    // The runs that the next read takes: `pending` bytes between these addresses.
    size_t pending;
    off_t first;
    off_t end;
    bool has_gaps;
    char *window;
};

static void advance(struct transfer *transfer, size_t bytes) {
    transfer->memory += bytes;
    transfer->position += (MPI_Offset)bytes;
}

static int write_run(void *context, char *start, size_t bytes) {
    struct transfer *transfer = context;
    for (size_t done = 0; done < bytes;) {
        ssize_t result =
            pwrite(transfer->descriptor, transfer->memory, bytes - done, (off_t)(start + done));
        if (result < 0 && errno == EINTR)
            continue;
        if (result <= 0)
            return result < 0 ? errno : ENOSPC;
        advance(transfer, result);
        done += result;
    }
    return 0;
}

// Reads from `first` up to `end`, and lowers `end` to where the data stopped.
static int read_window(struct transfer *transfer, char *into) {
    for (off_t address = transfer->first; address < transfer->end;) {
        ssize_t result = pread(transfer->descriptor, into, transfer->end - address, address);
        if (result < 0 && errno == EINTR)
            continue;
        if (result <= 0) {
            transfer->end = address;
            return result < 0 ? errno : END_OF_FILE;
        }
        into += result;
        address += result;
    }
    return 0;
}

static int filter_run(void *context, char *start, size_t bytes) {
    struct transfer *transfer = context;
    off_t address = (off_t)start;
    if (address >= transfer->end)
        return END_OF_FILE;
    size_t present = MIN(bytes, (size_t)(transfer->end - address));
    memcpy(transfer->memory, transfer->window + (address - transfer->first), present);
    advance(transfer, present);
    return present < bytes ? END_OF_FILE : 0;
}

static int read_pending(struct transfer *transfer) {
    size_t bytes = transfer->pending;
    transfer->pending = 0;
    if (bytes == 0)
        return 0;
    if (!transfer->has_gaps) {
        int outcome = read_window(transfer, transfer->memory);
        advance(transfer, transfer->end - transfer->first);
        return outcome;
    }
    if (!transfer->window)
        transfer->window = hls_resize(NULL, WINDOW_BYTES, 1);
    int outcome = read_window(transfer, transfer->window);
    view_visit(transfer->view, transfer->position, bytes, filter_run, transfer);
    return outcome;
}

// Runs of a view that is only read may overlap.
static int gather_run(void *context, char *start, size_t bytes) {
    struct transfer *transfer = context;
    off_t first = (off_t)start;
    off_t end = MAX(first + (off_t)bytes, transfer->end);
    if (transfer->pending > 0 && first >= transfer->first && first - transfer->end <= WIDEST_GAP &&
        end - transfer->first <= WINDOW_BYTES) {
        transfer->has_gaps |= first != transfer->end;
        transfer->end = end;
        transfer->pending += bytes;
        return 0;
    }
    int outcome = read_pending(transfer);
    transfer->first = first;
    transfer->end = first + (off_t)bytes;
    transfer->has_gaps = false;
    transfer->pending = bytes;
    return outcome;
}

static int move_consecutive(struct transfer *transfer, bool writing, char *memory, size_t bytes) {
    transfer->memory = memory;
    if (writing)
        return view_visit(transfer->view, transfer->position, bytes, write_run, transfer);
    return view_visit(transfer->view, transfer->position, bytes, gather_run, transfer)
               ?: read_pending(transfer);
}

static int move_scattered(struct transfer *transfer, bool writing, const struct span *memory) {
    size_t capacity = MIN(memory->bytes, STAGE_BYTES);
    struct span stage = span_of_bytes(hls_resize(NULL, capacity, 1), capacity);
    int outcome = 0;
    for (size_t done = 0; done < memory->bytes && !outcome; done += capacity) {
        size_t bytes = MIN(memory->bytes - done, capacity);
        if (writing)
            span_copy(&stage, 0, memory, done, bytes);
        outcome = move_consecutive(transfer, writing, stage.base, bytes);
        if (!writing && transfer->memory > stage.base)
            span_copy(memory, done, &stage, 0, transfer->memory - stage.base);
    }
    free(stage.base);
    return outcome;
}

// Returns an errno.
static int lock_whole_file(MPI_File file, short type) {
    while (fcntl(file->descriptor, F_OFD_SETLKW, &(struct flock){.l_type = type}) != 0)
        if (errno != EINTR)
            return errno;
    return 0;
}

// A holder waits for nothing but the disk, so a waiter need not make progress. Between nodes the
// lock is the file system's. A rank's threads would share that, so even readers take turns then.
static int enter_atomic_access(MPI_File file, bool writing) {
    bool is_alone = writing || file->pointer_window;
    (is_alone ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&file->on_node->lock);
    return file->pointer_window ? lock_whole_file(file, writing ? F_WRLCK : F_RDLCK) : 0;
}

static void leave_atomic_access(MPI_File file) {
    if (file->pointer_window)
        lock_whole_file(file, F_UNLCK);
    pthread_rwlock_unlock(&file->on_node->lock);
}

int disk_transfer(MPI_File file, const struct view *view, bool writing, MPI_Offset position,
                  const struct span *memory, size_t *moved) {
    struct transfer transfer = {view, file->descriptor, .position = position};
    bool atomic = file->atomic;
    struct call_suspension suspension = suspend_call();
    int refusal = atomic ? enter_atomic_access(file, writing) : 0;
    int outcome = 0;
    if (!refusal)
        outcome = memory->layout
                      ? move_scattered(&transfer, writing, memory)
                      : move_consecutive(&transfer, writing, memory->base, memory->bytes);
    if (atomic)
        leave_atomic_access(file);
    resume_call(suspension);
    free(transfer.window);
    *moved = transfer.position - position;
    if (refusal)
        return system_error(refusal, "lock, for atomic mode across nodes,", file->path);
    return outcome > 0 ? system_error(outcome, writing ? "write" : "read", file->path) : 0;
}
