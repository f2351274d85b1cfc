// SPDX-License-Identifier: LGPL-3.0-or-later
// The mistakes of collectives on HLS data, whichever MPI runs them. `call` is the function's name.
#pragma once

#include "runtime/export.h"

#include <stdbool.h>

// The calling rank and `other` would get different results in the same bytes.
HLS_EXPORT _Noreturn void hls_stop_for_same_output(const char *call, int other, const void *output);

// For a reduction in place, whose communicator has `covered` of the ranks that share the output.
HLS_EXPORT void hls_check_reduced_in_place(const char *call, const void *output, int covered);

// For a blocking collective that has rank `other`, whose index that is.
HLS_EXPORT void hls_stop_if_parked(const char *call, int other, int index);

// For a reduction in which `count` members have the same input, of which ranks have written parts.
HLS_EXPORT void hls_check_reduced_parts(const char *call, const void *input, int count,
                                        bool was_zeros, bool needs_each_copy);
