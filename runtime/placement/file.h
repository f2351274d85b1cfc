// SPDX-License-Identifier: LGPL-3.0-or-later
// Reads placement files, which docs/memory.md describes:
//
//     # hls placement 1
//     table @ high_bw bind
//     nuclides[0:12582912] @ high_bw
//     grid.c:252 > main.c:40 @ large_cap
//     libmesh.so!0x1a2b > main.c:44 @ large_cap
//
// It needs only runtime/job/memory.c and stop.c, so tools can link it too.
#pragma once

#include "include/hls.h"

#include <stdbool.h>
#include <stddef.h>

#define HLS_PLACEMENT_VERSION 1
#define HLS_PLACEMENT_HEADER "# hls placement"

enum {
    HLS_MOST_FRAMES = 256
};

// A call: FILE:LINE, or where there are no line numbers MODULE!OFFSET, in hexadecimal, of its
// return address or the byte before.
struct hls_frame {
    const char *file; // Without its folders.
    size_t number;
    bool is_offset;
};

struct hls_line {
    int number;
    const char *text;     // All that is before the '@'.
    const char *variable; // NULL for a call stack.
    struct hls_frame *frames;
    int frame_count;
    size_t start; // Of the bytes meant, which without a range are 0 to SIZE_MAX.
    size_t end;
    hls_kind_t kind;
};

// Stops with the line's number at the first mistake. The lines are never freed.
struct hls_line *hls_read_placement(const char *path, size_t *count);

// Takes the name of a kind, in any case, or FlexMalloc's for an allocator.
bool hls_parse_kind(const char *name, hls_kind_t *kind);

// Takes a number of bytes, which may end in K, M, G or T (and B or iB) for powers of 1024.
bool hls_parse_size(const char *text, size_t *size);
