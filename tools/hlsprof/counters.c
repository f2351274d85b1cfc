// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/events/events.h"
#include "tools/hlsprof/commands.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

// No job is running.
static uint64_t read_nothing(enum own_event event) {
    (void)event;
    return 0;
}

const struct events *start_events(void) {
    const struct events *events = open_events();
    if (!events)
        errx(EXIT_FAILURE, "counters need PAPI: %s", dlerror());
    const char *failure = events->start_papi(read_nothing);
    if (failure)
        errx(EXIT_FAILURE, "%s", failure);
    return events;
}

int counters_command(int argc, char **argv) {
    if (argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0))
        show_help();
    if (argc > 1)
        errx(USAGE_STATUS, "counters takes no arguments");
    start_events()->list_counters();
    return EXIT_SUCCESS;
}
