// SPDX-License-Identifier: LGPL-3.0-or-later
// The shared side of "a rank behaves like a process": what runtime/libc, which is cloned for every
// rank, can only do with one lock or one table for the whole node.
#pragma once

#include "runtime/export.h"

#include <signal.h>
#include <stdbool.h>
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

// Writes the rank's unfinished lines.
HLS_EXPORT void hls_output_flush(int index);

// Writes those that have waited too long, such as a progress bar. It never blocks.
HLS_EXPORT void hls_output_flush_overdue(void);

// Makes the caller's descriptor 2 the job's again.
HLS_EXPORT void hls_output_restore_errors(void);

// The streams that each rank has open.
HLS_EXPORT void hls_stream_opened(int index, FILE *stream);
HLS_EXPORT void hls_stream_closing(int index, FILE *stream);
HLS_EXPORT int hls_flush_streams(int index);

// In a forked child: frees the streams from the locks of threads that it does not have.
HLS_EXPORT void hls_streams_adopt(int index);

// Makes the calling thread the one that takes the rank's signals.
HLS_EXPORT void hls_signals_start(int index);
HLS_EXPORT void hls_signals_end(int index);
HLS_EXPORT bool hls_signals_have_ended(int index);
HLS_EXPORT int hls_signal_action(int index, int number, const struct sigaction *action,
                                 struct sigaction *previous);

// In a forked child: makes the rank's actions those of the process.
HLS_EXPORT void hls_signals_adopt(int index);

// In a forked child: makes these the variables that glibc itself reads.
HLS_EXPORT void hls_set_process_environment(char **environment);

// Makes glibc use the time zone that TZ=`zone` names, or with NULL the system's. The caller holds
// hls_lock_glibc.
struct hls_zone {
    char *names[2];
    long offset;
    int has_daylight;
};
HLS_EXPORT struct hls_zone hls_set_process_zone(const char *zone);
