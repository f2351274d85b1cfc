// SPDX-License-Identifier: LGPL-3.0-or-later
// The frame of the calls that are also valid before MPI_Init and after MPI_Finalize.
#pragma once

#include "mpi-shim/core/call.h"

static inline struct call_frame enter_call_at_any_time(const char *function) {
    if (self.mode != CALLS_REFUSED)
        return enter_call(function);
    struct call_frame frame = {self.call, false};
    self.call = frame.outer_call ?: function;
    return frame;
}

#define ENTER_MPI_AT_ANY_TIME()                                                 \
    __attribute__((cleanup(leave_call), unused)) struct call_frame call_frame = \
        enter_call_at_any_time(&__func__[1])
