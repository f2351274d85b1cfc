// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "runtime/abi.h"

// For hls_rank_kind.
void publish_variable(const struct hls_variable *variable);
