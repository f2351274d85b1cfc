// SPDX-License-Identifier: LGPL-3.0-or-later
// What reductions and external32 need to know of the processor's arithmetic.
#pragma once

// IEEE 754's binary128, which `long double` is not.
typedef __float128 hls_quad;
typedef _Complex float hls_quad_complex __attribute__((mode(TC)));

// Compiles a function for each width of vector, and has the dynamic linker pick the widest that
// the processor has. That happens before ThreadSanitizer has started.
#ifdef __SANITIZE_THREAD__
#define HLS_VECTORISED
#else
#define HLS_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#endif
