// SPDX-License-Identifier: LGPL-3.0-or-later
// Ranks match singles by their order. Those that match must list the same variables, or else the
// statement of one of them is never run.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Code of ABI 1 gives only the site, and is taken to agree.
struct hls_pragma {
    const char *site;
    const char *names;
    uintptr_t sum; // Of the variables' addresses.
    bool is_local; // It has that clause, without a list.
};

struct hls_claim *hls_new_claims(void);

// Called when hls_meet or hls_claim has returned `runs`.
void hls_agree_on_single(int index, unsigned scope, const struct hls_pragma *pragma, bool runs);
void hls_agree_on_nowait(int index, unsigned scope, const struct hls_pragma *pragma, bool runs);
