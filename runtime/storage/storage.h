// SPDX-License-Identifier: LGPL-3.0-or-later
// What the preload and the per-rank C library ask of the storage of HLS data.
#pragma once

#include "runtime/export.h"

// Called once, after hls_map_and_bind and before any rank starts.
HLS_EXPORT void hls_storage_start(void);

// A thread that a rank starts calls this after hls_set_current_index and before `routine`, so
// that OpenMP's workers can follow their rank into the heap of a `single`.
HLS_EXPORT void hls_thread_begins(void *(*routine)(void *));
