// SPDX-License-Identifier: LGPL-3.0-or-later
// The helper's talk with the keeper. The helper ends if the keeper is gone or does not answer.
#pragma once

#include "runtime/share/protocol.h"

// Returns once all the ranks of the node have joined.
void join_keeper(struct welcome *welcome);

// Puts the chunks that the keeper wants in the pool, so that no verdict is WANTED but by mishap.
void offer_chunks(const struct offer *offers, int count, struct verdict *verdicts);

// Returns a descriptor that stays open until the next call or flush, or -1.
int open_extent(uint32_t extent);

// These two wait for the next flush.
void count_use(uint32_t extent, int32_t bytes);
void withdraw(uint64_t fingerprint);
void flush_to_keeper(void);

// Has the keeper say why memory stays unshared, once for each reason.
void complain(enum reason reason, const char *detail);

// Sleeps until then, or until the program wakes it. Returns early, and true, if the pool has chunks
// that this process has offered.
bool await_news(int milliseconds);
void fetch_news(void take(struct place place));

// Says that nobody should wait for the news that it has fetched.
void catch_up(void);
bool do_others_lag(void);
