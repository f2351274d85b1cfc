// SPDX-License-Identifier: LGPL-3.0-or-later
// What hlsrun's options ask for, or else the variables that stand for them under any launcher.
#pragma once

#include "runtime/job/mistakes.h"

// Both stop the job for a bad value.
HLS_EXPORT enum hls_checks hls_wanted_checks(void);
HLS_EXPORT bool hls_wants_report(void);
