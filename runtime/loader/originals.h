// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <stdbool.h>

// Set around a dlopen on behalf of a rank, as opposed to one by a shared library for itself.
extern __thread bool hls_loading_for_rank __attribute__((tls_model("initial-exec")));
