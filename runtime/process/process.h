// SPDX-License-Identifier: LGPL-3.0-or-later
// The shared side of "a rank behaves like a process": what runtime/libc, which is cloned for every
// rank, can only do with one lock or one table for the whole node.
#pragma once

#include "runtime/export.h"

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

// Guards a call that uses glibc's own hidden state, until its result has been copied.
HLS_EXPORT void hls_lock_glibc(void);
HLS_EXPORT void hls_unlock_glibc(void);

// Called before hls_descriptors_start. Tags make every line name its rank, like mpirun's.
HLS_EXPORT void hls_output_start(bool with_tags);

// The job's descriptor 1 or 2, if that of the caller leads to the same file. Otherwise 0.
HLS_EXPORT int hls_output_behind(int descriptor);

// Like write on a descriptor with `output` behind it, but text waits for the end of its line.
HLS_EXPORT ssize_t hls_output_write(int index, int output, int descriptor, const char *text,
                                    size_t size);

// A handler may exit or wait for other ranks, so a write that it interrupts must let theirs pass.
// The second follows the handler if the first returns true.
bool hls_output_step_aside(int index);
void hls_output_resume(int index);

// Writes the rank's unfinished lines.
HLS_EXPORT void hls_output_flush(int index);

// Writes those that have waited too long, such as a progress bar. It never blocks.
HLS_EXPORT void hls_output_flush_overdue(void);

// Whether this signal tells that the job's output has lost its reader, as after `| head`. Under
// mpirun that is no rank's signal, and ends the job.
HLS_EXPORT bool hls_is_loss_of_output(int number);

// Makes the caller's descriptor 2 the job's again.
HLS_EXPORT void hls_output_restore_errors(void);

// The streams that each rank has open.
HLS_EXPORT void hls_stream_opened(int index, FILE *stream);
HLS_EXPORT void hls_stream_closing(int index, FILE *stream);
HLS_EXPORT int hls_flush_streams(int index);

// In a forked child: frees the streams from the locks of threads that it does not have.
HLS_EXPORT void hls_streams_adopt(int index);

// Called once, before any rank starts.
HLS_EXPORT void hls_members_start(void);

// The first is of the open streams that are HLS data. The last starts a check of who uses them.
extern _Atomic int hls_shared_stream_count;
void hls_visit_streams(int index, void (*visit)(const FILE *stream, void *context), void *context);
HLS_EXPORT void hls_watch_shared_streams(void);

// The calling thread begins or ceases to take the rank's signals, and to count towards its time.
HLS_EXPORT void hls_thread_joins(int index);
HLS_EXPORT void hls_thread_leaves(int index);
HLS_EXPORT int64_t hls_cpu_nanoseconds(int index);

// The rank whose first thread has this ID, or HLS_NO_INDEX.
HLS_EXPORT int hls_index_with_id(pid_t id);

// Called by the exiting thread. The rank takes no more signals, and its other threads stop.
HLS_EXPORT void hls_end_rank(int index, bool has_other_threads);
HLS_EXPORT bool hls_rank_has_ended(int index);

HLS_EXPORT void hls_add_child(int index, pid_t id);

// A child for which waitid would report one of `events`. Else 0, or -1 if the rank has none.
HLS_EXPORT pid_t hls_child_with_news(int index, int events);

// From now on the signal is handed to the ranks, and its present action becomes the job's.
HLS_EXPORT void hls_take_over_signal(int number);

// Like sigqueue, for a rank.
HLS_EXPORT void hls_signal_rank(int index, const siginfo_t *details);

// For each signal that the calling thread has got from the kernel. Passes it on to the ranks that
// it is meant for, and returns whether the caller is to act on it, with `details` mended.
HLS_EXPORT bool hls_claim_signal(siginfo_t *details);

// The rank takes these with sigwait or signalfd.
HLS_EXPORT void hls_await_signals(int index, const sigset_t *signals);

// Changes a timer's SIGEV_SIGNAL so that it is delivered as by hls_signal_rank.
HLS_EXPORT void hls_route_timer(int index, struct sigevent *event);

// Whether another program or the terminal has sent it.
HLS_EXPORT bool hls_is_from_outside(const siginfo_t *details);

// Sends SIGTERM to the ranks that would not just die of it.
HLS_EXPORT void hls_ask_ranks_to_end(void);

// Whether a rank that has not ended may be acting on this signal.
HLS_EXPORT bool hls_any_rank_heeds(int number);

HLS_EXPORT int hls_signal_action(int index, int number, const struct sigaction *action,
                                 struct sigaction *previous);

// How often the calling thread has run a handler that makes a waiting call fail with EINTR.
HLS_EXPORT unsigned hls_interruptions(void);

// In a forked child: makes the rank's actions those of the process.
HLS_EXPORT void hls_signals_adopt(int index);

// Makes these the variables that glibc itself reads, until the second call returns them as glibc
// has left them. The caller holds hls_lock_glibc, or is a forked child.
HLS_EXPORT void hls_set_process_environment(char **environment);
HLS_EXPORT char **hls_restore_process_environment(void);

// Makes glibc use the time zone that TZ=`zone` names, or with NULL the system's. The caller holds
// hls_lock_glibc.
struct hls_zone {
    char *names[2];
    long offset;
    int has_daylight;
};
HLS_EXPORT struct hls_zone hls_set_process_zone(const char *zone);
