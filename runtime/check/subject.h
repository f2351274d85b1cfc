// SPDX-License-Identifier: LGPL-3.0-or-later
// What a byte of HLS data belongs to.
#pragma once

#include "runtime/abi.h"
#include "runtime/check/ranges.h"
#include "runtime/registry/registry.h"

enum subject_kind {
    SINGLE_DATA,     // Only regions may write it.
    CONCURRENT_DATA, // Ranks write disjoint parts.
    LOOSE_BLOCK,     // No variable leads to it, so it is one rank's own business.
};

struct subject {
    enum subject_kind kind;
    const struct hls_instance *instance;
    const struct hls_variable *variable; // That it is, or that leads to it. NULL if it is loose.
    bool is_block;
    const char *site;   // Of the `single` that allocated the block, or NULL.
    struct range pages; // To release.
};

struct subject subject_at(const char *address);

// Such as "'table'" or "a heap block of 'rows'".
struct subject_text {
    char text[300];
};
struct subject_text describe_subject(const struct subject *subject);
