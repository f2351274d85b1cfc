// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/record/record.h"

#include "runtime/job/job.h"

#include <dlfcn.h>
#include <stdlib.h>

const struct hls_collector *hls_collector;

void hls_record_start(const char *folder) {
    if (!folder)
        return;
    void *library = dlopen("$ORIGIN/hls/libhls-collector.so", RTLD_NOW);
    hls_collector = library ? dlsym(library, HLS_COLLECTOR_SYMBOL) : NULL;
    if (!hls_collector)
        hls_stop(EXIT_FAILURE, "cannot record the job: %s; reinstall HLS", dlerror());
    hls_collector->start(folder);
}
