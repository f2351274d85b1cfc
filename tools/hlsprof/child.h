// SPDX-License-Identifier: GPL-3.0-or-later
// Other programs that hlsprof runs, with no shell between.
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

struct child {
    pid_t id;
    FILE *output; // Its stdout, and its stderr too if that was asked for.
};

// Returns false, with errno set, if the program cannot be run.
bool start_child(struct child *child, const char *const command[], bool takes_errors);

// Returns whether it succeeded.
bool finish_child(struct child *child);
