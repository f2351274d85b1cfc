// SPDX-License-Identifier: LGPL-3.0-or-later
// The runtime's own counts. They are named like PAPI's software-defined events, but read without
// PAPI, which few sites build with that component.
#include "tools/events/parts.h"

#include <stdio.h>
#include <string.h>

#define OWN(event, unit, is_level, description)        \
    {                                                  \
        event, OWN_EVENT_PREFIX #event, description, { \
            "sde", unit, is_level                      \
        }                                              \
    }

static const struct own owns[OWN_EVENTS] = {
    OWN(MESSAGE_BYTES, "B", false, "Bytes sent point to point"),
    OWN(COLLECTIVE_BYTES, "B", false, "Bytes given to collectives"),
    OWN(WAIT_TIME, "ns", false, "Time that ranks waited for each other"),
    OWN(HLS_BYTES, "B", true, "Size of all HLS data"),
};

const struct own *own_named(const char *name) {
    for (const struct own *own = owns; own < owns + OWN_EVENTS; own++)
        if (strcmp(name, own->name) == 0)
            return own;
    return NULL;
}

void list_own_counters(void) {
    puts("sde: The counts of HLS itself");
    for (const struct own *own = owns; own < owns + OWN_EVENTS; own++)
        print_counter(own->name, own->description);
}
