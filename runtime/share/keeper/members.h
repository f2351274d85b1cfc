// SPDX-License-Identifier: LGPL-3.0-or-later
// The processes that the keeper knows.
#pragma once

#include "runtime/share/protocol.h"

#include <stddef.h>

enum {
    GUIDES = 1024
};

struct member {
    struct member *next;
    enum {
        CALLER,
        RANK,
        PROGRAM,
        HELPER,
        DEPARTED // A helper is never freed, since the index may name it.
    } role;
    int channel; // Its socket, or for a rank its pidfd.
    int process; // For a helper, its program.
    int statm;   // For the report, or -1.

    // Of a rank.
    int errors; // Its stderr, or -1 once it is ending.
    bool is_preloaded;

    // Of a helper.
    int news_signal; // An eventfd, or -1 until it is welcomed.
    struct place *news;
    size_t news_count, news_capacity;
    double behind_since; // Or 0 if it has caught up. Each packet from it renews that.
    void *uses;          // A tree of its counts by extent.
    uint32_t *guides;    // Extents in which windows of its regions were found, by a hash of those.
};

extern struct member *members;

void add_news(struct member *helper, struct place place);
