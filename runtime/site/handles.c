// SPDX-License-Identifier: LGPL-3.0-or-later
// An object that MPI makes in a `single` is of that one rank. Open MPI's handles are pointers,
// which the trace of shared data finds. MPICH's are numbers, under which another rank may well have
// an object of its own, so the layer tells us where it has seen one stored.
#include "runtime/site/handles.h"

#include "runtime/job/job.h"
#include "runtime/job/mistakes.h"
#include "runtime/registry/registry.h"
#include "runtime/site/site.h"
#include "runtime/sync/region.h"

#include <stdlib.h>

struct handle {
    const int *place;
    int value;
    const char *call;
    struct handle *next;
};

static __thread struct handle *handles __attribute__((tls_model("initial-exec")));

void hls_site_note_handle(const int *place, const char *call) {
    if (hls_checks == HLS_CHECKS_OFF || !hls_region_site(hls_current_index()) ||
        hls_sharer_count(place) == 1)
        return;
    struct handle *handle = hls_allocate(1, sizeof *handle);
    *handle = (struct handle){place, *place, call, handles};
    handles = handle;
}

// Freeing an object changes its handle.
static void check_handles(void) {
    for (struct handle *each; (each = handles); free(each)) {
        handles = each->next;
        int index = hls_current_index();
        if (*each->place == each->value)
            hls_mistake(
                index,
                "left '%s' with a handle from %s after the 'single' at %s, which other ranks would "
                "use in place of theirs; have each rank make the object, in a private variable",
                hls_shared_name(each->place), each->call, hls_region_site(index));
    }
}

void watch_handles(void) {
    static struct hls_subscriber subscriber = {.writing_ends = check_handles};
    hls_subscribe(&subscriber);
}
