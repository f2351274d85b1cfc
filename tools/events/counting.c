// SPDX-License-Identifier: LGPL-3.0-or-later
// PAPI wants one event set for each component.
#include "tools/events/paranoia.h"
#include "tools/events/parts.h"

#include <papi.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static own_reader *read_own;

static struct set {
    int component;
    int handle;
    int count;
    int numbers[MOST_COUNTERS]; // Of its events, among all.
} sets[MOST_COUNTERS];
static int set_count;

static struct source {
    const struct own *own; // Or NULL for one of PAPI or the kernel.
    int descriptor;        // Of the kernel's software event, or else -1.
    uint64_t id;
    bool is_real;
} sources[MOST_COUNTERS];
static int counter_count;

const char *start_papi(own_reader *reader) {
    read_own = reader;
    int version = PAPI_library_init(PAPI_VER_CURRENT);
    return version == PAPI_VER_CURRENT ? NULL : say("PAPI fails: %s", PAPI_strerror(version));
}

const char *explain_refusal(int component, int error) {
    if (error == PAPI_EPERM)
        return PARANOIA_REMEDY;
    if (error == PAPI_ECNFLCT || error == PAPI_ECOUNT)
        return "it does not fit beside the events before it; record it by itself";
    if (error == PAPI_ENOEVNT && strstr(PAPI_get_component_info(component)->name, "perf_event"))
        return "the kernel has no such counter, as is usual in a virtual machine; use a real one";
    return PAPI_strerror(error);
}

int create_set(int component, int *set) {
    *set = PAPI_NULL;
    int error = PAPI_create_eventset(set) ?: PAPI_assign_eventset_component(*set, component);
    if (error || strcmp(PAPI_get_component_info(component)->name, "perf_event") != 0)
        return error;
    return PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {*set, PAPI_INHERIT_ALL}});
}

static void describe(const PAPI_event_info_t *event, struct counter *counter) {
    counter->is_level =
        event->value_type == PAPI_VALUETYPE_ABSOLUTE || event->timescope == PAPI_TIMESCOPE_POINT;
    snprintf(counter->unit, sizeof counter->unit, "%.*s", (int)sizeof counter->unit - 1,
             event->units);
    snprintf(counter->component, sizeof counter->component, "%.*s",
             (int)sizeof counter->component - 1,
             PAPI_get_component_info(event->component_index)->name);
}

const char *explain_disabling(int component) {
    const PAPI_component_info_t *about = PAPI_get_component_info(component);
    bool is_forbidden = about->disabled == PAPI_EPERM || strstr(about->disabled_reason, "paranoid");
    if (is_forbidden)
        return PARANOIA_REMEDY;
    if (component == 0 && !knows_processor())
        return "libpfm4 does not know this processor; install a newer one";
    return about->disabled_reason;
}

// Of a component that is disabled, PAPI knows only the presets' names.
static const char *explain_unknown_name(void) {
    if (!PAPI_get_component_info(0)->disabled)
        return "PAPI knows no such event here; see 'hlsprof counters'";
    return say("PAPI has no events of the processor: %s", explain_disabling(0));
}

static int add_to_set(int component, int code) {
    struct set *set = sets;
    while (set < sets + set_count && set->component != component)
        set++;
    int error = PAPI_OK;
    if (set == sets + set_count) {
        set->component = component;
        error = create_set(component, &set->handle);
        set_count++;
    }
    set->numbers[set->count++] = counter_count;
    return error ?: PAPI_add_event(set->handle, code);
}

// The kernel's number for an event, or 0 for any other file.
static uint64_t id_of(int descriptor) {
    uint64_t id;
    return ioctl(descriptor, PERF_EVENT_IOC_ID, &id) == 0 ? id : 0;
}

// The ranks' libraries cannot define others, since they have their own clones of PAPI's libsde.
static const char *add_own(const char *name, struct counter *counter) {
    const struct own *own = own_named(name);
    if (!own)
        return "the only software-defined events are those in 'hlsprof counters', spelled as there";
    sources[counter_count++] = (struct source){own, .descriptor = -1};
    *counter = own->counter;
    return NULL;
}

static const char *add_through_papi(const char *name, struct counter *counter) {
    int code;
    PAPI_event_info_t event;
    if (PAPI_event_name_to_code(name, &code) || PAPI_get_event_info(code, &event))
        return explain_unknown_name();
    if (event.component_index == 0 && PAPI_get_component_info(0)->disabled)
        return explain_unknown_name();
    int error = add_to_set(event.component_index, code);
    if (error)
        return explain_refusal(event.component_index, error);
    sources[counter_count++] =
        (struct source){.descriptor = -1, .is_real = event.data_type == PAPI_DATATYPE_FP64};
    describe(&event, counter);
    return NULL;
}

const char *add_counter(const char *name, struct counter *counter) {
    if (counter_count == MOST_COUNTERS)
        return say("a run takes at most %d events", MOST_COUNTERS);
    if (strncasecmp(name, "sde:", strlen("sde:")) == 0)
        return add_own(name, counter);
    int descriptor, error = open_software_event(name, &descriptor);
    if (error == NOT_SOFTWARE)
        return add_through_papi(name, counter);
    if (error)
        return explain_refusal(0, error);
    sources[counter_count++] = (struct source){.descriptor = descriptor, .id = id_of(descriptor)};
    *counter = (struct counter){.component = "perf_event"};
    if (strcasestr(name, "CLOCK"))
        strcpy(counter->unit, "ns");
    return NULL;
}

const char *start_counting(void) {
    for (const struct set *set = sets; set < sets + set_count; set++) {
        int error = PAPI_start(set->handle);
        if (error)
            return explain_refusal(set->component, error);
    }
    return NULL;
}

const char *read_counters(double values[MOST_COUNTERS]) {
    for (int number = 0; number < counter_count; number++) {
        const struct own *own = sources[number].own;
        uint64_t count = own ? read_own(own->event) : 0;
        // If the program has reused the descriptor, reading would take its data.
        int descriptor = sources[number].descriptor;
        if (descriptor >= 0 && (id_of(descriptor) != sources[number].id ||
                                read(descriptor, &count, sizeof count) != sizeof count))
            return "the program has closed their file";
        values[number] = (double)count;
    }
    if (set_count > 0 && !PAPI_is_initialized())
        return "the program has shut PAPI down; give it its own, by not sharing that library";
    for (const struct set *set = sets; set < sets + set_count; set++) {
        union {
            long long whole[MOST_COUNTERS];
            double real[MOST_COUNTERS];
        } got;
        int error = PAPI_read(set->handle, got.whole);
        if (error)
            return PAPI_strerror(error);
        for (int i = 0; i < set->count; i++) {
            bool is_real = sources[set->numbers[i]].is_real;
            values[set->numbers[i]] = is_real ? got.real[i] : (double)got.whole[i];
        }
    }
    return NULL;
}
