// SPDX-License-Identifier: LGPL-3.0-or-later
// A stream that a `single` opens is shared data, but its descriptor is one rank's. Every later
// `single` runs on that rank, except with `nowait`, where another's use would go to the wrong file.
#include "runtime/job/job.h"
#include "runtime/job/mistakes.h"
#include "runtime/process/process.h"
#include "runtime/registry/registry.h"
#include "runtime/sync/region.h"
#include "runtime/sync/team.h"

#include <sys/param.h>

enum {
    COMPARED_BYTES = 64 // Of a buffer, which shows a use that has been flushed.
};

static __thread struct {
    const struct hls_instance *instance; // NULL unless the region is watched.
    int inner_count;
    uint64_t digest;
} region __attribute__((tls_model("initial-exec")));

static void add_stream(const FILE *stream, void *context) {
    uint64_t *digest = context;
    if (!hls_is_shared(stream) || hls_extent_at(stream)->instance != region.instance)
        return;
    *digest = 31 * *digest + (uintptr_t)stream->_IO_read_ptr +
              3 * (uintptr_t)stream->_IO_write_ptr + stream->_flags;
    for (int i = 0; i < MIN(COMPARED_BYTES, stream->_IO_buf_end - stream->_IO_buf_base); i++)
        *digest = 31 * *digest + stream->_IO_buf_base[i];
}

static uint64_t digest_of_streams(void) {
    uint64_t digest = 0;
    hls_visit_streams(region.instance->members[0], add_stream, &digest);
    return digest;
}

static void begin_region(const struct hls_instance *instance) {
    region.inner_count++;
    if (hls_shared_stream_count == 0)
        return;
    int index = hls_current_index();
    if (index == HLS_NO_INDEX || index == instance->members[0] || region.instance ||
        !hls_region_is_exclusive(index) || hls_region_team(index)->instance != instance)
        return;
    region.instance = instance;
    region.inner_count = 0;
    region.digest = digest_of_streams();
}

static void end_region(void) {
    if (region.inner_count-- > 0 || !region.instance)
        return;
    int index = hls_current_index();
    if (digest_of_streams() != region.digest)
        hls_mistake(index,
                    "used a shared stream in the 'single nowait' at %s, but its file is open only "
                    "on rank %d; remove 'nowait'",
                    hls_region_site(index), hls_rank_of(region.instance->members[0]));
    region.instance = NULL;
}

void hls_watch_shared_streams(void) {
    static struct hls_subscriber subscriber = {.writing_begins = begin_region,
                                               .writing_ends = end_region};
    hls_subscribe(&subscriber);
}
