// SPDX-License-Identifier: LGPL-3.0-or-later
// The node's one *line* to the others: the carrier, the lock around it, and the thread that watches
// it when no rank does.
#pragma once

#include "runtime/network/carrier.h"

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

// A duplicate of the environment, with the settings that Open MPI needs here.
char **hls_carrier_environment(const struct hls_carrier_client *client);
