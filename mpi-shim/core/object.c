// SPDX-License-Identifier: LGPL-3.0-or-later
// The end of objects, their names, and their Fortran handles: indices into one table for all kinds,
// handed out on demand.
#include "mpi-shim/core/object.h"

#include "runtime/job/memory.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_DYNAMIC_HANDLE = 128
}; // Above every handle of mpif.h.

struct entry {
    struct object *object;
    int next_free;
};

static struct entry *entries;
static int capacity;
static int first_free; // Equal to `capacity` when none is.

// Conversions are valid before MPI_Init, so they cannot use ENTER_MPI.
static bool lock_if_threaded(void) {
    if (self.mode != CALLS_LOCKED)
        return false;
    lock_rank();
    return true;
}

static void unlock_if(const bool *locked) {
    if (*locked)
        unlock_rank();
}

#define GUARD_TABLE() __attribute__((cleanup(unlock_if), unused)) bool locked = lock_if_threaded()

static void grow(void) {
    int old_capacity = capacity;
    capacity = capacity ? 2 * capacity : 64;
    entries = hls_resize(entries, capacity, sizeof *entries);
    for (int i = old_capacity; i < capacity; i++)
        entries[i] = (struct entry){.next_free = i + 1};
}

void object_withdraw_handle(struct object *object) {
    GUARD_TABLE();
    int slot = object->fortran_handle - FIRST_DYNAMIC_HANDLE;
    entries[slot] = (struct entry){.next_free = first_free};
    first_free = slot;
    object->fortran_handle = 0;
}

// malloc keeps its own links where the kind was, and they may well look like one.
void object_free(struct object *object) {
    enum {
        MOST_KEPT = 16,
        LARGEST_KEPT = 4096
    };
    static struct object *kept[MOST_KEPT];
    static unsigned next;
    if (malloc_usable_size(object) > LARGEST_KEPT) {
        free(object);
        return;
    }
    GUARD_TABLE();
    free(kept[next]);
    kept[next] = object;
    next = (next + 1) % MOST_KEPT;
}

int set_name(char stored[MPI_MAX_OBJECT_NAME], const char *name) {
    snprintf(stored, MPI_MAX_OBJECT_NAME, "%s", name);
    return MPI_SUCCESS;
}

int give_name(char *name, int *length, const char *stored) {
    return give(length, snprintf(name, MPI_MAX_OBJECT_NAME, "%s", stored));
}

int give_string(char *buffer, int *size, const char *stored) {
    if (*size < 0)
        return mpi_error(MPI_ERR_ARG, "length %d is negative", *size);
    int error = *size > 0 ? check_given(buffer) : MPI_SUCCESS;
    return error ?: give(size, snprintf(buffer, *size, "%s", stored) + 1);
}

MPI_Fint object_to_fortran(void *handle) {
    struct object *object = handle;
    if (!object)
        return -1;
    GUARD_TABLE();
    if (!object->predefined && !object->fortran_handle) {
        if (first_free == capacity)
            grow();
        entries[first_free].object = object;
        object->fortran_handle = FIRST_DYNAMIC_HANDLE + first_free;
        first_free = entries[first_free].next_free;
    }
    return object->fortran_handle;
}

void *object_from_fortran(enum object_kind kind, MPI_Fint handle, void *const *predefined,
                          int predefined_count) {
    if (handle < FIRST_DYNAMIC_HANDLE)
        return handle >= 0 && handle < predefined_count ? predefined[handle] : NULL;
    GUARD_TABLE();
    int slot = handle - FIRST_DYNAMIC_HANDLE;
    return slot < capacity && object_is(entries[slot].object, kind) ? entries[slot].object : NULL;
}
