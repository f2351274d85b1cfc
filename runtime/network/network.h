// SPDX-License-Identifier: LGPL-3.0-or-later
// Letters to the inboxes of ranks on other nodes. Those from one rank to another stay in order.
//
// A letter may have *cargo*. A little is enclosed with it. Any amount can be shipped beside it, and
// then goes from the sender's buffer to wherever the recipient fetches it.
#pragma once

#include "runtime/export.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    HLS_ENCLOSURE_MAX = 64 << 10
};

// The last bytes of a letter with cargo. The network fills them in.
struct hls_cargo {
    size_t bytes;
    void *enclosed; // A block for the recipient to free, or NULL if the cargo must be fetched.
    int node;
    int tag;
};

// Called once in a job that spans nodes, after hls_waiting_start.
HLS_EXPORT void hls_network_start(void);

// Room for a letter of at most HLS_LETTER_MAX bytes to `rank`, and for an enclosure right after it.
// The functions below take it over.
HLS_EXPORT void *hls_network_draft(int rank, size_t letter_bytes, size_t enclosed_bytes);

HLS_EXPORT void hls_network_post(void *draft);

// `receipt` is a draft to a rank of this node. It is posted when the buffer is free again, and
// never before the fetch has begun. `room` holds all of the cargo.
HLS_EXPORT void hls_network_ship(void *draft, const void *data, size_t bytes, void *receipt);
HLS_EXPORT void hls_network_fetch(const struct hls_cargo *cargo, void *room, void *receipt);

// Moves things along, unless another thread is doing so. Returns whether it found anything.
HLS_EXPORT bool hls_network_poll(void);

// Whether a shipment or a fetch is on its way, which only polls move.
HLS_EXPORT bool hls_network_has_freight(void);

// Whether a rank has yet to read what has just come. If it needs a core, that is more urgent than
// a poll.
HLS_EXPORT bool hls_network_awaits_reader(void);

// Whether the thread with that id is the watcher or one of Open MPI's, which serve no rank's code.
bool hls_is_network_thread(long thread);

// A thread passes 1 before it sleeps on a bell, and -1 afterwards.
void hls_network_count_sleeper(int change);
