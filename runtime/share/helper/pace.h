// SPDX-License-Identifier: LGPL-3.0-or-later
// When to work. Only merging while memory grows lowers the peak, so growth to a new height is
// looked at at once. All else is paid for from a small share of the time that has passed.
#pragma once

#include <stdbool.h>
#include <stdint.h>

void start_pace(int statm);
void begin_round(void);
void begin_spending(void); // A round that finds nothing due is free.
void note_match(void);     // So is one that finds something to share.
void end_round(void);
int round_interval(void); // In milliseconds, as all times here.

bool is_growing(void);
bool has_credit(void);

// Growth in which no region has yet been found to have a part. Taking it sets it to 0.
int64_t take_unexplained_growth(void);
void note_found_pages(int64_t bytes);

// Shared pages have just been rewritten or freed.
void note_loss(int64_t bytes);
void note_batch(int64_t merged_bytes, int64_t probe_nanoseconds);

// How long any chunk must have been unchanged to be merged. It is 0 until much is lost.
int64_t least_age(void);

// Each batch costs a fork, which takes the longer the more memory there is.
int64_t smallest_batch(void);
int64_t largest_batch(void);
bool is_batch_due(int64_t bytes, int64_t since);

// Shared data is being filled, so the program should be stopped even for looking at it.
bool is_filling(void);
bool is_rush(void); // And there is enough for a batch.

// After a failure to merge. Each pause in a row is longer.
void pause_work(void);
bool is_paused(void);
