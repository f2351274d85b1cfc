// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/export.h"
#include "tools/events/parts.h"

#include <perfmon/pfmlib_perf_event.h>
#include <stdarg.h>
#include <stdio.h>

const char *say(const char *format, ...) {
    static char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text;
}

const char *encode_event(const char *name, struct perf_event_attr *attributes) {
    pfm_perf_encode_arg_t result = {.attr = attributes, .size = sizeof result};
    int error = pfm_initialize()
                    ?: pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &result);
    return error ? pfm_strerror(error) : NULL;
}

bool knows_processor(void) {
    pfm_initialize();
    for (pfm_pmu_t pmu = PFM_PMU_NONE; pmu < PFM_PMU_MAX; pmu++) {
        pfm_pmu_info_t about = {.size = sizeof about};
        if (!pfm_get_pmu_info(pmu, &about) && about.is_present && about.type == PFM_PMU_TYPE_CORE)
            return true;
    }
    return false;
}

HLS_EXPORT const struct events hls_events = {start_papi,    add_counter,   start_counting,
                                             read_counters, list_counters, encode_event};
