// SPDX-License-Identifier: GPL-3.0-or-later
// What the files that judge a region share. region.c walks it, and all that it may call.
#pragma once

#include "tools/hlsprof/patch/port.h"

// Of random numbers in C++.
#define ENGINES "mt19937* minstd_* ranlux* default_random_engine uniform_* normal_*"

struct scan {
    const struct port *port;
    struct region *region;
    bool is_in_callee, is_for_root, is_for_others;
    bool has_opened; // A callee on the way here opens a file.
    struct list *draws;
};

// Only the first objection is kept.
__attribute__((format(printf, 3, 4))) void
object_to(struct region *region, const struct token *token, const char *format, ...);

// Such as " because of io.c:12", or nothing. `variable` may be NULL.
const char *origin_of(const struct variable *variable);

// changes.c

void scan_change(const struct scan *scan, struct token *token, enum use use);
void scan_macro(const struct scan *scan, const struct token *token);
void scan_address(const struct scan *scan, const struct token *token);

// What the run shows that the region changed.
void check_sites(const struct port *port, struct region *region);

// streams.c

void scan_stream(const struct scan *scan, struct token *token);
bool opens_stream(const struct statement *statement);
