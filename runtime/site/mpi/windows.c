// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/mpi/windows.h"

#include "runtime/site/mpi/requests.h"
#include "runtime/site/site.h"

_Atomic bool has_shared_windows;
static int key;
static _Atomic bool has_key;

struct party *show_window(MPI_Comm comm, void **base, MPI_Aint size, MPI_Aint unit) {
    pass_collective(comm, "MPI_Win_create");
    struct party *party = party_of(comm) ? duplicate_party(party_of(comm)) : NULL;
    if (!party || size <= 0 || !hls_range_holds(hls_segment.data, *base))
        return party;
    HLS_IF_APART(hls_site_refuse_window(*base));
    *party->seat = (struct seat){.base = *base, unit, party->rank};
    HLS_IF_CHECKING(hls_check_merged(*base, 0));
    *base = open_view_of(*base);
    return party;
}

static int forget_window(MPI_Win window, int keyval, void *party, void *context) {
    (void)window, (void)keyval, (void)context;
    release_party(party);
    return MPI_SUCCESS;
}

// No call duplicates a window.
static int copy_nothing(MPI_Win window, int keyval, void *context, void *value, void *result,
                        int *is_copied) {
    (void)window, (void)keyval, (void)context, (void)value, (void)result;
    *is_copied = false;
    return MPI_SUCCESS;
}

void stop_windows(void) {
    has_key = has_shared_windows = false;
}

static void keep_party(MPI_Win window, struct party *party) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!has_key)
        PMPI_Win_create_keyval(copy_nothing, forget_window, &key, NULL);
    has_key = true;
    pthread_mutex_unlock(&lock);
    PMPI_Win_set_attr(window, key, party);
}

int keep_window(struct party *party, int error, const MPI_Win *window) {
    bool is_shared = false;
    for (int position = 0; party && position < party->count; position++)
        is_shared |= party->board->seats[position].base != NULL;
    if (is_shared && hls_checking && !error) {
        keep_party(*window, party);
        has_shared_windows = true;
    } else if (party) {
        release_party(party);
    }
    return error;
}

INTERCEPT(Win_create_dynamic, (MPI_Info info, MPI_Comm comm, MPI_Win *window),
          (info, comm, window)) {
    struct party *party = show_window(comm, &(void *){NULL}, 0, 0);
    if (party)
        *party->seat = (struct seat){.unit = 1, party->rank};
    int error = real_Win_create_dynamic(info, comm, window);
    if (party && !error)
        keep_party(*window, party);
    else if (party)
        release_party(party);
    return error;
}

void announce_remote_write(MPI_Win window, int target, MPI_Aint place, MPI_Count count,
                           MPI_Datatype type, const char *call) {
    const struct party *party;
    int is_known = false;
    if (has_key)
        PMPI_Win_get_attr(window, key, &party, &is_known);
    for (int position = 0; is_known && position < party->count; position++) {
        const struct seat *seat = &party->board->seats[position];
        if (seat->unit && seat->rank == target) {
            struct piece piece =
                measure((char *)((uintptr_t)seat->base + place * seat->unit), count, type);
            announce_write(&piece, party->members[position].index, call);
        }
    }
}

// Other ranks know this memory by its address, so the MPI cannot have another.
INTERCEPT(Win_attach, (MPI_Win window, void *base, MPI_Aint size), (window, base, size)) {
    HLS_IF_APART(hls_site_refuse_window(base));
    if (hls_range_holds(hls_segment.data, base))
        hls_check_open(base, size, true);
    return real_Win_attach(window, base, size);
}

INTERCEPT(Win_fence, (int promises, MPI_Win window), (promises, window)) {
    await_launches(NULL);
    HLS_IF_APART(hls_site_note_meeting());
    count_collective(false);
    HLS_IF_CHECKING(hls_check_collective(hls_process_epochs.begun));
    return real_Win_fence(promises, window);
}
