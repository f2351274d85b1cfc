// SPDX-License-Identifier: GPL-3.0-or-later
// Preloaded, it takes all protection keys, so that the job runs as on a machine without them.
#include <sys/mman.h>

__attribute__((constructor)) static void take_keys(void) {
    while (pkey_alloc(0, 0) > 0) {
    }
}
