// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/stacks/walk.h"

#include <stddef.h>
#include <unwind.h>

struct walk {
    const void *first;
    hls_frame_visitor *visit;
    void *context;
};

static _Unwind_Reason_Code step(struct _Unwind_Context *unwound, void *argument) {
    struct walk *walk = argument;
    int is_exact;
    const char *address = (char *)_Unwind_GetIPInfo(unwound, &is_exact);
    if (!address)
        return _URC_END_OF_STACK;
    if (walk->first && address != walk->first)
        return _URC_NO_REASON;
    walk->first = NULL;
    // In a backtrace, the "canonical frame address" is still that of the frame before.
    struct hls_stack_frame frame = {address, address - !is_exact, is_exact,
                                    _Unwind_GetRegionStart(unwound), _Unwind_GetCFA(unwound)};
    return walk->visit(&frame, walk->context) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void hls_walk_stack(const void *first, hls_frame_visitor *visit, void *context) {
    _Unwind_Backtrace(step, &(struct walk){first, visit, context});
}
