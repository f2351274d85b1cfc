// SPDX-License-Identifier: LGPL-3.0-or-later
// Stops a `single` that changes private state which the other ranks go on to use: variables
// (private-variables.c), and positions in files and random sequences (sequences.c).
#pragma once

#include "runtime/export.h"

#include <stdbool.h>

// Called once, after hls_sync_start and before any rank starts. Without it nothing is checked.
HLS_EXPORT void hls_private_state_start(void);

void hls_sequences_start(void);

// Bracket a statement that rank `index` runs on behalf of others.
void hls_sequences_begin(int index);
void hls_sequences_end(int index);
