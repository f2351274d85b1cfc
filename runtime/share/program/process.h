// SPDX-License-Identifier: LGPL-3.0-or-later
// This process's part in the job, and the start of its helper.
#pragma once

#include "runtime/share/protocol.h"

#include <stddef.h>

extern struct process {
    char job[2 * WORD_LENGTH];
    int id;
    int64_t birth; // Tells this address space from the one after an exec.
    struct gate *gates;
    uintptr_t libc_start, libc_end;
    uintptr_t code_start, code_end; // Of the program itself.
    _Atomic bool has_chosen_tracer;
    _Atomic bool wants_huge_pages;
    _Atomic(const char *) detail;
    _Atomic enum reason has_given_up;
} this_process;

// Ends all merging in this process. What is merged stays so.
void give_up(enum reason reason, const char *detail);

// Such a child has the merged pages of its parent, and no helper.
bool is_forked_child(void);

// Starts the helper once a process has enough memory to be worth one, which a script's seldom has.
void note_region(size_t size);
