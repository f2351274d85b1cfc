// SPDX-License-Identifier: LGPL-3.0-or-later
// Active-target synchronisation: fences are barriers, and the others are empty messages.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/rma/order.h"

static int open_partners(MPI_Win window, MPI_Group *partners, MPI_Group group) {
    if (group_first_outside(group, window->comm->group) != MPI_UNDEFINED)
        return mpi_error(MPI_ERR_GROUP, "the group has a rank that is not in the window");
    *partners = group_retain(group);
    window->fenced = false;
    return MPI_SUCCESS;
}

static void close_partners(MPI_Group *partners) {
    group_release(*partners);
    *partners = NULL;
}

static int nth_partner(MPI_Win window, MPI_Group partners, int number) {
    return group_rank_of(window->comm->group, group_world_rank(partners, number));
}

static void signal_all(MPI_Win window, MPI_Group partners, enum window_tag tag) {
    for (int i = 0; i < partners->size; i++)
        message_send(window_route(window, nth_partner(window, partners, i), tag),
                     span_of_bytes(NULL, 0));
}

static void await_signal(MPI_Win window, int partner, enum window_tag tag) {
    message_receive(window_route(window, partner, tag), span_of_bytes(NULL, 0), MPI_STATUS_IGNORE);
}

void drop_active_epochs(MPI_Win window) {
    if (window->targets) {
        signal_all(window, window->targets, TAG_COMPLETED);
        close_partners(&window->targets);
    }
    if (window->origins)
        close_partners(&window->origins);
}

static int check_epochs_closed(MPI_Win window) {
    if (!minds_epochs(window))
        return MPI_SUCCESS;
    if (holds_any_lock(window))
        return sync_error("the window is still locked");
    if (window->targets || window->origins)
        return sync_error("an epoch of MPI_Win_start or MPI_Win_post is still open");
    return MPI_SUCCESS;
}

DEFINE_CALL(Win_fence, assertion, window) {
    const int allowed = MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED;
    int error = check_assertion(assertion, allowed) ?: check_epochs_closed(window);
    if (error)
        return error;
    window->fenced = !(assertion & MPI_MODE_NOSUCCEED);
    error = finish_operations(window, MPI_ANY_SOURCE);
    return PMPI_Barrier(window->comm) ?: error;
}

DEFINE_CALL(Win_post, group, assertion, window) {
    if (window->origins)
        return sync_error("the window is posted already");
    int error = check_assertion(assertion, MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT)
                    ?: open_partners(window, &window->origins, group);
    if (error)
        return error;
    window->origins_done = 0;
    signal_all(window, window->origins, TAG_POSTED);
    return MPI_SUCCESS;
}

// Waits for the posts, as the standard allows, so that operations can take effect at once.
DEFINE_CALL(Win_start, group, assertion, window) {
    if (window->targets || (holds_any_lock(window) && minds_epochs(window)))
        return sync_error("an access epoch is open already");
    int error = check_assertion(assertion, MPI_MODE_NOCHECK)
                    ?: open_partners(window, &window->targets, group);
    for (int i = 0; !error && i < window->targets->size; i++)
        await_signal(window, nth_partner(window, window->targets, i), TAG_POSTED);
    return error;
}

DEFINE_CALL(Win_complete, window) {
    int error = finish_operations(window, MPI_ANY_SOURCE);
    if (!window->targets) // Open MPI lets it pass, unless it repeats the end of an epoch.
        return window->had_targets ? sync_error("the epoch is complete already") : error;
    window->had_targets = window->targets->size > 0;
    signal_all(window, window->targets, TAG_COMPLETED);
    close_partners(&window->targets);
    return error;
}

// Blocks when `flag` is NULL.
static int end_exposure(MPI_Win window, int *flag) {
    if (!window->origins)
        return sync_error("MPI_Win_post has not been called");
    for (; window->origins_done < window->origins->size; window->origins_done++) {
        int origin = nth_partner(window, window->origins, window->origins_done);
        if (flag) {
            PMPI_Iprobe(origin, TAG_COMPLETED, window->comm, flag, MPI_STATUS_IGNORE);
            if (!*flag)
                return MPI_SUCCESS;
        }
        await_signal(window, origin, TAG_COMPLETED);
    }
    if (flag)
        *flag = true;
    close_partners(&window->origins);
    return MPI_SUCCESS;
}

DEFINE_CALL(Win_wait, window) {
    return end_exposure(window, NULL);
}

DEFINE_CALL(Win_test, window, flag) {
    return end_exposure(window, flag);
}
