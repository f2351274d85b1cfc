// SPDX-License-Identifier: LGPL-3.0-or-later
// Operations move only while their rank is inside MPI or waits at an HLS synchronisation.
#pragma once

#include "mpi-shim/request/request.h"

// Takes in the next message and advances some polled requests. Returns whether anything happened.
// A wait thus takes in no more than it needs, which holds back a sender that is running ahead.
bool progress(void);

// Repeats that until nothing happens, within a bound.
bool progress_all(void);

// Goes on until nothing happens to any request, for a rank that waits outside MPI.
void progress_before_sleep(void);

// Tries `advance`, and has the request polled unless that completes or parks it.
void request_advance(MPI_Request request);

// Returns the outcome, and leaves the request complete.
int request_wait(MPI_Request request);

// One step of a wait: makes progress or, failing that, pauses with the rank's lock released.
void progress_or_pause(struct hls_wait *wait);

// For calls that poll, such as MPI_Test: makes progress or, failing that, lets other ranks run
// if they need this core.
void progress_or_yield(void);

// Whoever makes the condition true from another rank or thread must ring this rank's bell.
// If it never comes true, `explainer` says why, given `about`.
#define WAIT_EXPLAINED(condition, explainer, about)                                          \
    for (struct hls_wait waiting = {self.index, .explain = (explainer), .subject = (about)}; \
         !(condition);)                                                                      \
    progress_or_pause(&waiting)
#define WAIT_UNTIL(condition) WAIT_EXPLAINED(condition, NULL, NULL)
