// SPDX-License-Identifier: LGPL-3.0-or-later
// The streams that a `single` opens. Their part of the common memory is its end.
#pragma once

#include "runtime/job/common.h"

// Called before anything else takes common memory. Returns the size of that part.
size_t reserve_streams(int index, int group_size);

// For hls_segment. They pass all that is no stream on to blocks.h.
void *allocate_block_or_stream(size_t size);
void release_block_or_stream(void *block);
size_t size_of_block_or_stream(const void *block);
