// SPDX-License-Identifier: LGPL-3.0-or-later
// The helper is a process, so that it can stop the program's threads and take none of its signals
// or descriptors, in the program's address space, so that it can map pages there. It may call the C
// library's string functions and no others. It ends when anything that it needs has gone.
#pragma once

#include <stdbool.h>
#include <stdint.h>

extern struct helper {
    int pagemap;
    int threads; // The program's folder of them in /proc.
    bool finds_pins;
    bool has_huge_pages_always;
    int64_t now; // In milliseconds, since it started.
} helper;

int run_helper(void *unused);
_Noreturn void end_helper(void);

// Ends the helper if the program has ended, or has become another by exec.
void check_program(void);

// Runs a function that reads the program's memory, and returns false if that was unmapped.
bool try_reading(void function(void *context), void *context);
