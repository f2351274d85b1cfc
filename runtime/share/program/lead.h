// SPDX-License-Identifier: LGPL-3.0-or-later
// The helper cannot stop a program while it is itself asleep, or waiting for a core. So where the
// program is about to fill memory, it wakes the helper and lets that finish a round first.
#pragma once

#include <signal.h>
#include <stdbool.h>

enum {
    WAKING_SIGNAL = SIGURG
};

// The helper's ID. The kernel sets it, and clears it when the helper ends.
extern _Atomic int helper_id;

// It does not wait long, and only once for a helper that is stuck.
void wait_for_helper(void);
void expect_no_helper(void); // Until it has finished a round.

// The helper's side. The first returns whether a thread has asked for this round.
bool take_waiters(void);
void release_waiters(void);
