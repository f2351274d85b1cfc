// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/p2p/watch.h"

#include "mpi-shim/p2p/matching.h"

static struct queue_table watches;

void watch_begin(struct watch *watch, struct match_key key, MPI_Request request) {
    if (unexpected_find(key))
        return;
    *watch = (struct watch){{.key = key}, request};
    queue_table_append(&watches, &watch->queued);
    request->is_parked = true;
}

void watch_end(struct watch *watch) {
    if (!watch->request)
        return;
    queue_table_remove(&watches, &watch->queued);
    request_unpark(watch->request);
    watch->request = NULL;
}

void watch_notify(struct match_key message) {
    if (watches.queue_count == 0)
        return;
    message.source = MPI_ANY_SOURCE;
    struct queued *first = queue_table_first(&watches, message);
    if (first)
        watch_end(CONTAINER_OF(first, struct watch, queued));
}
