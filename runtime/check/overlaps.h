// SPDX-License-Identifier: LGPL-3.0-or-later
// Two ranks *overlap* if they write the same bytes between the same two collectives or meetings.
// That is decided by counting those, so it does not depend on which rank is faster.
#pragma once

#include "runtime/check/check.h"
#include "runtime/check/subject.h"

void start_overlaps(void);

void note_collective(struct hls_collectives begun);

// Notes a store to `concurrent` data by the calling rank's `code`, and reports what is wrong with
// it.
void note_store(const struct subject *subject, struct range bytes, const void *code);

// Set once any rank has been seen to write `concurrent` data atomically, as locking a mutex does.
extern _Atomic bool uses_atomics;

// Without keys, a rank may take a lock unseen while a page is open for another. So an overlap is a
// suspicion until the rank's epoch ends, and is dropped if atomics have shown by then.
void confirm_suspicions(int index);
