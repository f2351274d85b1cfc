// SPDX-License-Identifier: 0BSD
// Part of the ABI: what a compiled file says about its private data.
//
// A `single` may change private data that no rank reads again, but none that the other ranks go on
// to read. To tell the two apart across files, each function is boiled down to *steps*: its
// branches, its calls, and its reads and writes of *places*. The steps lie in read-only data, and
// are looked at only when a `single` runs code that writes a private place.
#pragma once

#include <stdint.h>

#define HLS_DEEPEST_PLACE 4
#define HLS_UNKNOWN_SIZE UINT32_MAX

// A symbol from here on is the hash of a global's or a function's name. Those below are a
// function's own: first its parameters by position, then its locals.
#define HLS_FIRST_GLOBAL (UINT64_C(1) << 63)
#define HLS_FIRST_LOCAL 1024
#define HLS_MAIN HLS_FIRST_GLOBAL

// As `is_vague`: the place is an element of a container such as a map, and so in some block that
// the container leads to. The last offset but one and the size are the container's own.
#define HLS_IN_LINKED_BLOCKS 2

// Bytes that are reached from a variable. Each offset but the last is that of a pointer to follow,
// so `p->values[2]` has the offsets 0, offsetof(values) and 16. Unused ones are 0.
struct hls_place {
    uint64_t symbol;
    uint32_t offsets[HLS_DEEPEST_PLACE];
    uint32_t size;
    uint16_t depth;
    uint16_t is_vague; // It is some unknown part of these bytes.
};

enum hls_step_kind {
    HLS_STEP_FUNCTION, // `place` has its symbol, and `other` counts its steps, this one included.
    HLS_STEP_ALIAS,    // A symbol under which calls through pointers reach it.
    HLS_STEP_JUMP,     // To step `other` of the function.
    HLS_STEP_FORK,     // There or on.
    HLS_STEP_RETURN,
    HLS_STEP_STOP,
    HLS_STEP_READ,       // `other` is 1 for a load of one scalar at a known offset.
    HLS_STEP_WRITE,      // Gives the place a value that owes nothing to the old one.
    HLS_STEP_CHANGE,     // May update it.
    HLS_STEP_FORGET,     // Ends its life.
    HLS_STEP_RENEW,      // Sets it up unless the calling rank has done so before.
    HLS_STEP_PASS,       // The next call knows `place` as the place `other`.
    HLS_STEP_PASS_CONST, // The same, with a promise not to write it.
    HLS_STEP_CALL,
    // The place has the region's symbol, and as offsets its scope and flags. The statement follows,
    // and the ranks that skip it go to step `other`.
    HLS_STEP_SINGLE,
    HLS_STEP_LOCAL, // A clause lets the statement change the place.
    HLS_STEP_STATEMENT_END,
};

struct hls_step {
    uint32_t kind;
    uint32_t place; // An index in the file's places.
    uint32_t other;
};

// A private variable, or a member of one that the source knows by its own name.
struct hls_private {
    uint64_t symbol;
    uint64_t offset;
    uint64_t size;
    const char *address; // Of the whole variable.
    const char *name;
};

struct hls_file {
    const struct hls_step *steps;
    uint64_t step_count;
    const struct hls_place *places;
    const struct hls_private *globals; // Those that it defines.
    uint64_t global_count;
};
