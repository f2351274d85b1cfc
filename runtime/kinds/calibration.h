// SPDX-License-Identifier: LGPL-3.0-or-later
// The file in which `hlsinfo --measure` leaves its results:
//
//     hls-calibration 1
//     MEMORY BYTES GROUP FIGURE...
#pragma once

#define HLS_CALIBRATION_MAGIC "hls-calibration"
#define HLS_CALIBRATION_VERSION 1

// In the file's order. All are whole numbers of MiB/s of the bytes that the program names, but
// for the last, which is in nanoseconds. The access is sequential unless its name says otherwise.
enum hls_figure {
    HLS_READ,
    HLS_WRITE,
    HLS_MIXED,
    HLS_STRIDED,
    HLS_RANDOM,
    HLS_SAME_EXPRESSION,
    HLS_DIFFERENT_EXPRESSIONS,
    HLS_LATENCY,
    HLS_FIGURE_COUNT,
};

struct hls_measurement {
    int group; // Shared by memories that perform alike, from 1. With 0, nothing was measured.
    double figures[HLS_FIGURE_COUNT];
};

// HLS_CALIBRATION, else a file named after the node in the user's cache. NULL for a described
// machine or a user without a home. The caller frees it.
char *hls_calibration_path(void);

// Fills in the memories' facts, the first time. A file that cannot be used is skipped with a
// warning.
void hls_read_calibration(void);

// The version of the file at `path`: 0 if it is not ours, -1 if it is absent or empty.
int hls_calibration_version(const char *path);
