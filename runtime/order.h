// SPDX-License-Identifier: LGPL-3.0-or-later
// Shows a program's ThreadSanitizer how the ranks are ordered, since it does not see the atomics of
// libraries that were built without it. Call the first just before a release of `atomic`, and the
// second just after an acquire.
#pragma once

#include "runtime/export.h"

#ifdef __SANITIZE_THREAD__
// It sees the atomics themselves, and is to find those that are too weak.
#define hls_show_release(atomic) ((void)0)
#define hls_show_acquire(atomic) ((void)0)
#else
// NOLINTBEGIN(bugprone-reserved-identifier): these are libtsan's.
HLS_EXPORT __attribute__((weak)) void __tsan_release(void *address);
HLS_EXPORT __attribute__((weak)) void __tsan_acquire(void *address);
// NOLINTEND(bugprone-reserved-identifier)

static inline void hls_show_release(const volatile void *atomic) {
    if (__builtin_expect(__tsan_release != 0, 0))
        __tsan_release((void *)atomic);
}

static inline void hls_show_acquire(const volatile void *atomic) {
    if (__builtin_expect(__tsan_acquire != 0, 0))
        __tsan_acquire((void *)atomic);
}
#endif
