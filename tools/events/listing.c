// SPDX-License-Identifier: LGPL-3.0-or-later
// PAPI lists events that cannot be added, so each is tried.
#include "tools/events/parts.h"

#include <papi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifndef PAPI_EDELAY_INIT // From PAPI 7 on.
#define PAPI_EDELAY_INIT (-26)
#endif

enum {
    NAME_WIDTH = 40
};

// Of one component, by PAPI's error.
struct refusal {
    int count;
    PAPI_event_info_t first;
};

static int try_event(int component, const char *name) {
    int set, descriptor = -1;
    int error = open_software_event(name, &descriptor);
    close(descriptor);
    if (error != NOT_SOFTWARE)
        return error;
    error = create_set(component, &set) ?: PAPI_add_named_event(set, name) ?: PAPI_start(set);
    if (!error)
        PAPI_stop(set, NULL);
    PAPI_cleanup_eventset(set);
    PAPI_destroy_eventset(&set);
    return error;
}

void print_counter(const char *name, const char *description) {
    printf("  %-*s  %.55s\n", NAME_WIDTH, name, description);
}

// An uncore event needs a processor, and many others a unit mask.
static int print_if_usable(int component, int code) {
    const char *suffix = strstr(PAPI_get_component_info(component)->name, "uncore") ? ":cpu=0" : "";
    PAPI_event_info_t event;
    int error = PAPI_get_event_info(code, &event);
    error = error ?: try_event(component, say("%s%s", event.symbol, suffix));
    if (error && IS_NATIVE(code) && !PAPI_enum_cmp_event(&code, PAPI_NTV_ENUM_UMASKS, component) &&
        !PAPI_get_event_info(code, &event) && !strchr(event.symbol, '='))
        error = try_event(component, say("%s%s", event.symbol, suffix));
    if (!error)
        print_counter(say("%s%s", event.symbol, suffix), event.long_descr);
    return error;
}

static void try_all(int component, int code, int selection, struct refusal refusals[]) {
    for (int end = PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, component); !end;
         end = PAPI_enum_cmp_event(&code, selection, component)) {
        struct refusal *refusal = &refusals[-print_if_usable(component, code) % PAPI_NUM_ERRORS];
        if (refusal->count++ == 0)
            PAPI_get_event_info(code, &refusal->first);
    }
}

static void list_component(int component) {
    static struct refusal refusals[PAPI_NUM_ERRORS];
    memset(refusals, 0, sizeof refusals);
    const PAPI_component_info_t *about = PAPI_get_component_info(component);
    printf("%s: %s\n", about->name, about->description);
    // Some components find out only now that they cannot work.
    if (!about->disabled || about->disabled == PAPI_EDELAY_INIT) {
        if (about->num_preset_events > 0)
            try_all(component, PAPI_PRESET_MASK, PAPI_PRESET_ENUM_AVAIL, refusals);
        try_all(component, PAPI_NATIVE_MASK, PAPI_ENUM_EVENTS, refusals);
    }
    if (about->disabled && component == 0)
        list_software_events();
    if (about->disabled)
        printf("  PAPI can add none: %s\n", explain_disabling(component));
    for (int error = 1; error < PAPI_NUM_ERRORS; error++)
        if (refusals[error].count > 0)
            printf("  %d cannot be added, such as %s: %s\n", refusals[error].count,
                   refusals[error].first.symbol, explain_refusal(component, -error));
}

void list_counters(void) {
    for (int component = 0; component < PAPI_num_components(); component++) {
        const char *name = PAPI_get_component_info(component)->name;
        if (strcmp(name, "sysdetect") == 0 || strcmp(name, "sde") == 0)
            continue; // They have no events.
        list_component(component);
        putchar('\n');
    }
    list_own_counters();
}
