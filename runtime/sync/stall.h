// SPDX-License-Identifier: LGPL-3.0-or-later
// Notices when every rank is waiting for another, and has each say what for. Ranks pay for this
// only as they fall asleep.
#pragma once

#include "runtime/sync/wait.h"

// Called about once a second, by the one thread that belongs to no rank. It stops the job if no
// rank has moved since the last call and none ever can.
HLS_EXPORT void hls_stop_if_stalled(void);

// Its parts, for a job that spans nodes. The first is 0 if a rank may go on by itself, and
// otherwise a number that changes whenever one has moved. After the second, the ranks never run
// again.
uint64_t hls_stillness(void);
void hls_explain_stall(FILE *text);
#define HLS_DEADLOCK_MESSAGE "deadlock: no rank can go on"

// Leaves a rank that has exited out of the question.
HLS_EXPORT void hls_excuse_rank(int index);

// For a thread that has just woken: if the job is stalled, it reports its wait and never returns.
void hls_testify_if_asked(const struct hls_wait *wait);

// Prints a list such as "rank 3" or "ranks 0-2,5". It sorts `ranks`.
HLS_EXPORT void hls_print_ranks(FILE *text, int *ranks, int count);
