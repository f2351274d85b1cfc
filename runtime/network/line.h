// SPDX-License-Identifier: LGPL-3.0-or-later
// The node's one *line* to the others: the carrier, the lock around it, and the thread that watches
// it when no rank does.
#pragma once

#include "runtime/network/carrier.h"

#include <stdint.h>

extern const struct hls_carrier *hls_carrier;

// Loads and starts the carrier.
void hls_line_open(int *node, int *node_count);

void hls_line_lock(void);
void hls_line_unlock(void);

// Shipments and fetches that are not over. They move only while the carrier is polled.
extern _Atomic int hls_freight_count;

// Ends the watching thread.
void hls_line_stop_watching(void);

// What the carrier calls, with the lock held.
void hls_frame_arrived(const void *bytes, size_t size, int node);
void hls_frame_finished(void *token);

// What may yet wake a rank: letters, and the two ends of each fetch. The lock protects it.
extern struct hls_traffic {
    uint64_t begun;
    uint64_t ended;
} hls_traffic;

// A *memo* is for a node rather than a rank, and is no traffic. hls_network_post sends it. The
// second is called with the lock held.
void *hls_memo_draft(int node, size_t bytes);
void hls_memo_arrived(const void *bytes, int node);

// Returns whether the carrier can be told when memory is unmapped. The second begins to tell it.
bool hls_watch_unmapping(void);
void hls_tell_of_unmapping(const struct hls_carrier *carrier);

// A duplicate of the environment, with the settings that Open MPI needs here.
char **hls_carrier_environment(const struct hls_carrier_client *client, bool hears_of_unmapping);
