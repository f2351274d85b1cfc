// SPDX-License-Identifier: LGPL-3.0-or-later
// --counters: reads PAPI events for the whole process, as time goes by.
#pragma once

// Counts the threads that the caller starts from now on. Stops the job if an event cannot be had.
void start_timeline(void);
void stop_timeline(void);
