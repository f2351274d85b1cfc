// SPDX-License-Identifier: LGPL-3.0-or-later
// The kind of rank that is a thread of the node's one process.
#pragma once

#include "runtime/job/ranks.h"

HLS_EXPORT extern const struct hls_rank_kind hls_thread_ranks;
