// SPDX-License-Identifier: LGPL-3.0-or-later
// The address space of HLS data and placed blocks, which is handed out in extents and never taken
// back.
#pragma once

#include "runtime/registry/registry.h"

void hls_reserve_space(void);
void hls_show_space_to_sanitizer(void);

// Finds zeroed pages for the extent, whose start is ignored, and registers it. Returns NULL when
// the kernel or the space has no more.
char *hls_take_space(struct hls_object extent, size_t alignment);
