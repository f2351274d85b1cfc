// SPDX-License-Identifier: LGPL-3.0-or-later
// Like a processor's prefetcher, each thread remembers where its latest streams have come to. A
// miss near one of them, in either direction, moves it on; any other starts a stream in place of
// the one that has been idle longest.
#include "tools/collector/streams.h"

#include "runtime/record/profile.h"

#include <string.h>

enum {
    STREAMS = 32,
    REACH = 64 // Lines. With sampled sets, a sweep shows only one line in 16.
};

// Line numbers, the latest first. They wrap, since static thread-local storage is scarce.
static __thread uint32_t heads[STREAMS];

static bool is_near(uint32_t line, uint32_t head) {
    return line - head + REACH <= 2 * REACH;
}

bool continues_stream(uintptr_t address) {
    uint32_t line = (uint32_t)(address >> HLS_PROFILE_LINE_BITS);
    int stream = 0;
    while (stream < STREAMS - 1 && !is_near(line, heads[stream]))
        stream++;
    bool continues = is_near(line, heads[stream]);
    memmove(heads + 1, heads, stream * sizeof *heads);
    heads[0] = line;
    return continues;
}
