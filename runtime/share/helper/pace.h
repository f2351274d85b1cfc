// SPDX-License-Identifier: LGPL-3.0-or-later
// When to work. Only merging while memory grows lowers the peak, so growth to a new height is
// looked at at once. All else is paid for from a small share of the time that has passed.
//
// Near the job's memory limit, time no longer counts: the helper looks more often, and the program
// stays stopped until all that it has filled has been read and merged.
#pragma once

#include <stdbool.h>
#include <stdint.h>

void start_pace(int statm);
void begin_round(bool has_news, bool has_waiters);
void begin_spending(void); // A round that finds nothing due is free.
void note_match(void);     // So is one that finds something to share.
void end_round(void);
int round_interval(void); // In milliseconds, as all times here.

bool is_growing(void);
bool has_credit(void);

// The program has filled much since this round began.
bool is_outrun(void);

bool is_pressed(void);          // This round has work, and the limit is near.
bool is_last_resort(void);      // It is so near that even what keeps being rewritten is merged.
bool take_review(void);         // It has come much nearer, so all memory should be read again.
bool may_wait_for_others(void); // This program has grown, and the limit is still near.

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
void note_hold(void);
bool is_paused(void);
