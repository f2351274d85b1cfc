// SPDX-License-Identifier: LGPL-3.0-or-later
// --latency where the processor samples loads: Intel's PEBS and AMD's IBS.
#pragma once

// Samples the threads that the caller starts from now on. Returns NULL, or why it cannot and what
// would help.
const char *start_sampling(void);
void stop_sampling(void);
