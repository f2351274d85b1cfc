// SPDX-License-Identifier: LGPL-3.0-or-later
// The collector of --share for ranks that are processes, under any launcher. hlsprof has it
// preloaded into all that its command starts, and it wakes in those that use MPI.
//
// It has a private copy of the core, to which the process is a job of one rank. So it never meets
// the libhls of a program with pragmas.
#pragma once

#include "tools/collector/ledger.h"

// Returns false if no recording was asked for. Further calls do nothing.
bool start_collecting(void);

// From now on the process is as if nothing had been preloaded.
void stop_collecting(void);

// The addresses of the program or library that holds this one, or an empty span.
struct span span_of_module(const void *address);

// Call it before anything is collected.
void find_allocator(void);
