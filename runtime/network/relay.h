// SPDX-License-Identifier: LGPL-3.0-or-later
// How hlsrun's command line gets through mpirun to the hlsrun of each node. Open MPI 5's mpirun
// also reads the words after the program, and respells or refuses those that look like its options.
// So each word travels with a mark in front.
#pragma once

#include "runtime/job/memory.h"

#include <string.h>

#define HLS_RELAY_MARK "hls-word:"

// Ends mpirun's command line, with fewer than twice as many words as `argv` has.
static inline void hls_relay_command(char **end, const char *launcher, char **argv,
                                     char **program) {
    // Open MPI 5 takes the settings for starting a job from here, and not from OMPI_MCA_ variables.
    for (char **word = argv + 1; program - word > 2; word++)
        if (strcmp(*word, "--mca") == 0 || strcmp(*word, "-mca") == 0) {
            *end++ = "--mca";
            *end++ = *++word;
            *end++ = *++word;
        }
    *end++ = (char *)launcher;
    while (*++argv)
        *end++ = hls_format(HLS_RELAY_MARK "%s", *argv);
}

// Leaves alone a command line that was not relayed.
static inline void hls_unmark_words(char **argv) {
    while (*++argv && strncmp(*argv, HLS_RELAY_MARK, strlen(HLS_RELAY_MARK)) == 0)
        *argv += strlen(HLS_RELAY_MARK);
}
