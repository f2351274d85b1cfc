// SPDX-License-Identifier: LGPL-3.0-or-later
// The kind of rank that is a process of the site's own MPI, under its mpirun or srun.
//
//     relaunch    executes the program again, at fixed addresses and with the two preloads
//     meeting     finds the node's other processes of the job, and gives them one file in memory
//     apart       stops a rank that has been left out, where that may change the result
//     segment     maps that file: the HLS data, a second view of them, and the common memory
//     blocks      hands out common memory
//     huge-pages  joins the small pages of the file
//     streams     finds a rank that uses a stream which another has opened
//     forks       gives a child HLS data of its own
//     modules     the program and its libraries, which must lie alike in all who share
//     symbols     lets dlsym find their HLS variables
//     handles     finds those of MPI that a `single` has left in HLS data
//     descriptors gives all ranks the same numbers for their files
//     kind        the answers to the core
//     failure     ends the job where the launcher would not
//     life        starts the core, and ends it
//     preload/    stands in for malloc and a few more functions of the C library
//     mpi/        stands in for the MPI calls that may be given HLS data
//
// This header is what the last two, which are libraries of their own, have in common with libhls.
#pragma once

#include "runtime/export.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

struct hls_site_preload {
    struct hls_filter *malloc_filter;
    // Keeps the program's own actions for SIGSEGV and SIGTRAP behind those that `install` sets.
    void (*take_faults)(void (*install)(void));
};

// Defined by the preload.
HLS_EXPORT extern const struct hls_site_preload hls_site_preload __attribute__((weak));

// Where the layers of the node's processes find each other's boards. It is in common memory.
struct hls_site_boards {
    pthread_mutex_t lock;
    void *tree;
};

HLS_EXPORT extern struct hls_site_boards hls_site_boards;

// Whether the program has started a thread other than OpenMP's.
HLS_EXPORT extern _Atomic bool hls_site_has_threads;

// Called when MPI has started, with what it says of the world. `abort` ends the job on all nodes,
// or else returns. The second returns when all who share have called the first.
HLS_EXPORT void hls_site_enter_mpi(int rank, int size, void (*abort)(int status));
HLS_EXPORT void hls_site_await_group(void);
HLS_EXPORT void hls_site_leave_mpi(void);

// Returns when all who share have called it, or one has ended. Meanwhile it calls `progress`.
HLS_EXPORT void hls_site_await_finalize(void (*progress)(void));

// Called where ranks may just have filled HLS data. See huge-pages.c.
HLS_EXPORT void hls_site_join_pages(void);

// Called with HLS data in which `call` has left a new handle of MPICH's.
HLS_EXPORT void hls_site_note_handle(const int *place, const char *call);

// These bracket the C library's making of a stream. The second takes what the first has returned.
HLS_EXPORT struct hls_heap *hls_site_begin_opening(void);
HLS_EXPORT void hls_site_end_opening(struct hls_heap *const *heap);

// Called by the handler of a fault.
HLS_EXPORT void hls_site_stop_if_others_stream(int number, const siginfo_t *details, void *context);

// Whether the rank is apart and has `concurrent` data. Only then do the next four apply. They tell
// apart.c of a collective; of bytes that MPI or the kernel is to write for this rank alone; of
// those that a collective of the whole job has reduced, or delivered to all; and of a window.
HLS_EXPORT extern _Atomic bool hls_site_watches_parts;
HLS_EXPORT void hls_site_note_meeting(void);
HLS_EXPORT void hls_site_note_parts(void *start, size_t size);
HLS_EXPORT void hls_site_note_passed(const void *start, size_t size, bool is_delivered);
HLS_EXPORT void hls_site_refuse_window(const void *base);

#define HLS_IF_APART(call) (hls_site_watches_parts ? (call) : (void)0)

// Called by the handler of a fault. Returns whether that was a write of a part, which may go on.
HLS_EXPORT bool hls_site_takes_part(int number, const siginfo_t *details, void *context);

// Exits if another rank of the group has stopped the job.
HLS_EXPORT void hls_site_follow_if_stopped(void);

// Called last by a process that exits. Returns the status to exit with.
HLS_EXPORT int hls_site_end(int status);
