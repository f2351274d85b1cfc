// SPDX-License-Identifier: LGPL-3.0-or-later
// Stops the program's threads with ptrace, for as long as a merge takes. Unlike SIGSTOP, that is
// not seen by a shell and does not undo a scheduler's suspend; it needs no signal, which a thread
// might block; it fails under a debugger; and the kernel lets the threads go if the helper dies.
#pragma once

#include <stdbool.h>

// The second must follow even if the first fails, and may wait long for a thread in the kernel.
bool stop_threads(void);
void resume_threads(void);

// Calls `visit` for each stopped thread, until that returns false.
bool for_each_thread(bool visit(int thread));
