// SPDX-License-Identifier: GPL-3.0-or-later
// The command line of `hlsprof record`.
#pragma once

#include "tools/collector/raw.h"

struct options {
    struct raw_request request;
    const char *output;
    const char *perf_file;  // Or NULL, and then there is a command.
    double idle_latency[2]; // As for import_perf.
    char **command;
};

struct options parse_options(int argc, char **argv);

// For --cache-size.
uint64_t parse_cache_size(const char *text);

// Stops if the argument of --counters is no list of events.
void require_events(const char *names);
