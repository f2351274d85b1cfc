// SPDX-License-Identifier: LGPL-3.0-or-later
// The per-rank C library. glibc is shared, so that any rank can free what another allocated; this
// library is cloned for each rank, and replaces the functions behind which glibc hides state.
#pragma once

#include "runtime/export.h"

#include <stdbool.h>

typedef int hls_main_function(int argc, char **argv, char **environment);

struct hls_program {
    hls_main_function *main;
    int argc;
    char **argv;
    char **environment;
    void (*exited)(int status); // Does not return.
};

// Runs the constructors, `main` and the exit handlers of the calling rank.
HLS_EXPORT void hls_run_program(const struct hls_program *program);
