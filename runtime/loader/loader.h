// SPDX-License-Identifier: LGPL-3.0-or-later
// Gives each rank its own clone of the program and its libraries, so that their globals are private
// at no cost per access.
//
// The system's dynamic linker loads and binds every object once, exactly as it would without HLS,
// but is kept from running constructors. These *originals* never run. A rank's *clone* of one is
// the same file mapped again, with each relocated word taken from the original and moved along with
// the module that it points into. That needs no symbol lookup and no lock, so ranks do it at once.
//
// A thread runs the clones of one rank only. They can therefore all use the thread-local storage
// that the dynamic linker set aside for the original.
//
// The dynamic linker does not know the clones, so questions about them (dlsym, dladdr, unwinding)
// are asked about the original, and the answer is moved back.
#pragma once

#include "runtime/export.h"

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

// The per-rank C library exports its replacement for `name` under this prefix.
#define HLS_REPLACEMENT_PREFIX "hls_libc_"

// Called once, before any constructor has run. `shared` and `preloaded` are lists of libraries
// separated by colons, or NULL, and `allocator` is an address in the library that serves malloc.
HLS_EXPORT void hls_loader_intercept(const char *shared, const char *preloaded, void *allocator);

// Runs the constructors of a shared library now, in place of the dynamic linker.
HLS_EXPORT void hls_construct_early(const char *name);

// Called when dlopen has mapped `first` and the objects after it, before their constructors run.
HLS_EXPORT void hls_objects_added(struct link_map *first);

// Whether the calling thread is in a rank's dlopen with RTLD_LAZY.
HLS_EXPORT bool hls_is_loading_lazily(void);

// Stops the job, since the calling rank has asked the C library for what only a process can have.
HLS_EXPORT _Noreturn void hls_refuse_call(const char *what);

// Stops the job unless the auditor was called before any constructor.
HLS_EXPORT void hls_check_auditor(bool came_first);

// Called once, after hls_job_start. Maps all ranks' clones of what the program was linked with.
// `libc` is an address in the original per-rank C library.
HLS_EXPORT void hls_loader_start(void *libc, bool under_gdb);

// Called at the end of the job, when no more libraries can be opened.
HLS_EXPORT void hls_warn_of_unshared_names(void);

// The life of the calling rank's clones.
HLS_EXPORT void hls_image_load(void);
HLS_EXPORT void hls_image_construct(int argc, char **argv, char **environment);
HLS_EXPORT void hls_image_destruct(void);

// Makes the code of the calling rank's clones impossible to run, but for HLS's own.
void hls_image_disable(void);

// Undoes that for the clone whose code holds `address`, and returns whether there is one.
bool hls_image_enable(const void *address);

// A thread that a rank starts calls this first, after hls_set_current_index.
HLS_EXPORT void hls_image_adopt_thread(void);

// dlopen, and dlvsym or with a NULL version dlsym, as called from `caller` in the rank's clones.
HLS_EXPORT void *hls_open_library(const char *name, int mode, void *caller);
HLS_EXPORT void *hls_find_symbol(void *handle, const char *name, const char *version, void *caller);

// Runs the destructors of the clones that the rank no longer needs. They start afresh if it opens
// them again.
HLS_EXPORT void hls_close_library(void *handle);

// How far `address` is from the same byte of the original, or 0 if it is in no clone.
HLS_EXPORT intptr_t hls_distance_from_original(const void *address);

// Moves an address in an original to the clone of rank `index`, or to NULL if that rank has not
// loaded it. Any other address stays.
HLS_EXPORT void *hls_address_in_clone(const void *original, int index);

// Makes dl_iterate_phdr's description of an object that of rank `index`'s clone, if it is cloned.
// Returns false if that rank has not loaded it.
HLS_EXPORT bool hls_describe_clone(struct dl_phdr_info *object, int index);
