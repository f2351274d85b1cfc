// SPDX-License-Identifier: LGPL-3.0-or-later
// The half of protocol.h for a peer on another node.
#pragma once

#include "mpi-shim/p2p/envelope.h"
#include "runtime/job/job.h"

static inline bool is_remote(int index) {
    return __builtin_expect(index == HLS_NO_INDEX, false);
}

bool remote_send_eagerly(const struct route *route, const struct span *data);
void remote_offer(struct send *send);
void remote_recall(struct send *send);

void remote_post_bare(int rank, const struct envelope *envelope);

size_t remote_offer_bytes(const struct envelope *envelope);
struct match_key remote_offer_name(const struct envelope *envelope);

// The receive's status says how many bytes it takes. It completes when they are there. Without a
// receive, they are thrown away.
void remote_take_offer(struct receive *receive, const struct envelope *envelope);

void remote_deliver_notice(const struct envelope *envelope);

// For a rank that has found nothing to do `idle_polls` times. Returns whether a letter may have
// come.
bool remote_poll(unsigned idle_polls);
