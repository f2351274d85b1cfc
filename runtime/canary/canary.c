// SPDX-License-Identifier: LGPL-3.0-or-later
// A library that shows whether the loader can hold back the constructors of what dlopen loads.
#include "runtime/export.h"

#include <stdbool.h>

HLS_EXPORT bool hls_canary_is_constructed;

__attribute__((constructor)) static void run(void) {
    hls_canary_is_constructed = true;
}
