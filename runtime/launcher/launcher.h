// SPDX-License-Identifier: LGPL-3.0-or-later
// hlsrun checks its options and the program, and then becomes the program, with the host library
// preloaded to run the ranks.
#pragma once

#include <stdbool.h>

enum {
    MOST_RANKS = 65536,
    // Exit statuses, as shells have them.
    USAGE_STATUS = 2,
    CANNOT_RUN = 126,
    NOT_FOUND = 127,
};

struct command {
    char **program; // With its arguments.
    bool under_gdb;
};

// Leaves the settings for the host in the environment.
struct command parse_options(int argc, char **argv);

// Like setenv, but stops if memory has run out.
void set_variable(const char *name, const char *value);

// Takes a whole number from 1 to `largest`.
int parse_number(const char *text, const char *what, int largest);

// These return the number of slots that they list, and refuse any other node than this one.
int count_listed_slots(const char *hosts);
int count_slots_in_file(const char *path);

struct program {
    char *path;
    bool has_thread_sanitizer;
};

// Stops with the reason if the program cannot be run.
struct program find_program(const char *name);
