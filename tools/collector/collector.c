// SPDX-License-Identifier: LGPL-3.0-or-later
// The part of `hlsprof record` that runs inside the job. raw.h says what it leaves behind.
#include "runtime/record/record.h"
#include "tools/collector/caches.h"
#include "tools/collector/log.h"
#include "tools/collector/misses.h"
#include "tools/collector/replacements.h"
#include "tools/collector/share.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void start(const char *folder) {
    if (!open_log(folder)) {
        dprintf(STDERR_FILENO, "hlsrun: hlsprof records only the first job of its command\n");
        hls_collector = NULL;
        return;
    }
    start_ledgers();
    if (request.share)
        start_sharing();
    if (request.cache) {
        start_caches();
        start_misses();
    }
}

static void *look_up(const struct replacement *list, const char *name) {
    while (list->name && strcmp(list->name, name) != 0)
        list++;
    return list->function;
}

static void *replacement_for(const char *name) {
    return look_up(allocation_replacements, name)
               ?: (request.cache ? look_up(access_replacements, name) : NULL);
}

static void collective(const char *call) {
    if (request.share && call)
        compare_at_collective(call);
}

static void finish(void) {
    if (request.share)
        compare_at_exit();
    node->is_complete = true;
}

HLS_EXPORT const struct hls_collector hls_collector_entries = {start, replacement_for, collective,
                                                               finish};
