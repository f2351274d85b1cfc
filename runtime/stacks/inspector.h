// SPDX-License-Identifier: LGPL-3.0-or-later
// The inspector is a program that reads symbols and debug information for the job, so that libdw
// stays out of it, and a damaged heap cannot get in the way. It prints locations and ends, or stays
// beside the job. Over a socket of packets on its standard input it then takes a question, and
// sends any number of answers and a single byte.
#pragma once

#include "arch-frames.h"
#include "runtime/job/ranks.h"

#include <limits.h>

#define HLS_MOST_PRINTED 32

enum hls_topic {
    HLS_ABOUT_CALL,      // An answer for each source line of the code at `offset`, innermost first.
    HLS_ABOUT_FRAME,     // One with a `shape`, if the stack frame there is of the usual sort.
    HLS_ABOUT_VARIABLES, // One for each in the module.
};

struct hls_question {
    enum hls_topic topic;
    size_t offset;
    char module[PATH_MAX];
};

struct hls_answer {
    size_t number; // Of the line, or the variable's offset.
    size_t size;
    struct hls_frame_shape shape;
    bool is_hls;     // Then the offset is the descriptor's.
    bool is_in_file; // It has an initial value.
    bool is_fortran;
    // The file's path, or the variable's names from the most exact on. Each ends in a null byte,
    // and an empty one ends them all.
    char names[PATH_MAX];
};

// Has it print a "line" or a "backtrace" on the descriptor. Safe in a signal handler.
void hls_print_locations(const char *style, const struct hls_location *locations, int count,
                         int output);

// hls_inspect must be called under HLS_OWN_BLOCKS.
void hls_inspector_start(void);
void hls_inspect(enum hls_topic topic, const char *module, size_t offset,
                 void (*take)(const struct hls_answer *, void *), void *context);
