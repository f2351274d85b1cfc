// SPDX-License-Identifier: LGPL-3.0-or-later
// Without keys, opening and shutting pages takes a hundred times as long as a small `single`. So
// the rank that runs frequent ones leaves the few pages that they write *ajar*: open, but compared
// with a snapshot of how the last one left them. That finds a write outside `single` later than a
// fault does and without its line, unless it has been undone by then.
//
// Whoever else may rightly write them must say so first, and they are shut.
#pragma once

#include "runtime/check/ranges.h"
#include "runtime/topology/topology.h"

void start_ajar(void);

// Begins a `single` that the instance's other ranks wait for, and returns whether it is frequent.
// Only such a one is ended.
bool begin_with_ajar(const struct hls_instance *instance, const char *site);
bool is_in_frequent_single(void);
void end_with_ajar(void);

// Opens these pages for the calling thread's `single`, if that is frequent and they can stay ajar.
bool leave_ajar(struct range pages);

// For any other region of the instance.
void shut_ajar(const struct hls_instance *instance);

// For any other writer of those bytes. With `for_good`, none is left ajar again.
bool may_be_ajar(struct range bytes);
void shut_all_ajar(struct range written, bool for_good);

// Compares those of the calling rank, and shuts them if its singles have become rare.
void review_ajar(void);
