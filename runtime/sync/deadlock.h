// SPDX-License-Identifier: LGPL-3.0-or-later
// Explains meetings that can never end. Each function is about the calling rank's latest meeting.
#pragma once

#include "runtime/sync/wait.h"

// The subject is a struct hls_member.
hls_explainer hls_explain_meeting;

// For a rank that has found another at a meeting of the same team but of the other kind.
_Noreturn void hls_stop_for_other_meeting(int index);

// For a rank that has armed its bell and is about to sleep. Its cost does not grow with the ranks.
void hls_stop_if_waiting_in_vain(int index);
