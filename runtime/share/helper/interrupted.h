// SPDX-License-Identifier: LGPL-3.0-or-later
// Stopping a thread interrupts its system call. The kernel restarts most, but a few fail with EINTR
// and some return early with part of their work done. The program must notice neither.
#pragma once

void mend_interrupted_call(int stopped_thread);
