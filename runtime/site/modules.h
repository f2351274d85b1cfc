// SPDX-License-Identifier: LGPL-3.0-or-later
// The program and its libraries. Those that it starts with are *early*, and lie at the same
// addresses in all processes that share. Those of dlopen are *late*, and may lie anywhere.
#pragma once

#include "runtime/job/mpi-family.h"
#include "runtime/job/ranks.h"

// Our libmpi counts as Open MPI.
enum mpi_family loaded_mpi(void);

// Whether it has a library of that name from some installation's lib/hls/.
bool has_library_of_hls(const char *name);

struct module_digests {
    uint64_t program;
    uint64_t layout; // Of all modules, and their addresses.
};

// Called once, before the functions below. What is loaded then is early.
struct module_digests note_early_modules(void);

// For hls_rank_kind and hls_segment, which say what they do.
bool locate_in_module(const void *address, struct hls_location *location);
void *own_function(void *function);
bool is_in_late_module(const void *address);
const char *keep_text(const char *text);
void *keep_function(void *function);
