// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "runtime/job/ranks.h"

extern const struct hls_rank_kind process_ranks;
