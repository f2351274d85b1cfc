// SPDX-License-Identifier: LGPL-3.0-or-later
// What the preload tells the code behind `single` and `barrier`.
#pragma once

#include "runtime/export.h"

// Called once, after hls_storage_start and before any rank starts.
HLS_EXPORT void hls_sync_start(void);

// Called on the exiting thread before the rank's handlers and destructors run.
HLS_EXPORT void hls_rank_exiting(int index);

// Called on the exiting thread after the rank's handlers and destructors have run. A rank that
// waits for it, now or later, stops the job.
HLS_EXPORT void hls_rank_exited(int index);
