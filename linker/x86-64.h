// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <stddef.h>

// Rewrites each call to hls_get_addr in one executable segment, and returns how many there were.
size_t relax_sites(unsigned char *code, size_t size);
