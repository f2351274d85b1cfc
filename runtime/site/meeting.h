// SPDX-License-Identifier: LGPL-3.0-or-later
// The job's processes on a node meet before MPI_Init, and those that are alike become a *group*:
// the ranks that the core takes for the whole node.
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    MOST_PROCESSORS = 8192 // Linux's own limit.
};

// What a process tells the others.
struct guest {
    int rank;
    uint64_t program;
    uint64_t layout;    // Of its modules, its segment and its settings.
    char obstacle[160]; // Empty, or why it cannot share.
    cpu_set_t processors[MOST_PROCESSORS / CPU_SETSIZE];
};

struct group {
    int size;
    int index;
    int file;             // A memfd, or -1 in a group of one. The group may overwrite it.
    struct guest *guests; // By index, and in the order of their ranks.
    bool is_apart;        // From ranks of the node that may run the same program.
};

// If any process is left to itself that need not be, one of them says why.
struct group meet(const struct guest *self);

struct group group_of_one(const struct guest *self);

// Prints the line for a job that shares less than it could.
void say_unshared(const char *reason);
