// SPDX-License-Identifier: LGPL-3.0-or-later
// libhls-site.so comes before the C library in a rank that is a process. Its malloc is that of
// runtime/preload.
#pragma once

#include "runtime/export.h"
#include "runtime/job/memory.h"

#include <dlfcn.h>

// The function that ours of that name stands in for.
#define NEXT(name)                            \
    ({                                        \
        static typeof(name) *_Atomic next;    \
        if (__builtin_expect(!next, false)) { \
            HLS_OWN_BLOCKS;                   \
            next = dlsym(RTLD_NEXT, #name);   \
        }                                     \
        (typeof(name) *)next;                 \
    })

// For hls_site_preload.
void take_faults(void (*install)(void));
