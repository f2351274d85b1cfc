// SPDX-License-Identifier: 0BSD
#pragma once

// Follows the stub's code, so that hls-relax knows the stub in a file without symbols.
#define HLS_STUB_SIGNATURE "HLS stub"
