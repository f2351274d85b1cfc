// SPDX-License-Identifier: LGPL-3.0-or-later
// The functions that are replaced only because the kernel fills their buffers.
#include "runtime/check/input.h"

#include "runtime/libc/state.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE(type, name, parameters, arguments, filling) \
    HLS_EXPORT type OWN(name) parameters {                 \
        filling;                                           \
        return name arguments;                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

HLS_INPUT_FUNCTIONS(DEFINE)
HLS_INPUT_ALIASES(ALIAS);

HLS_EXPORT ssize_t OWN(read)(int descriptor, void *buffer, size_t size) {
    FILLS(buffer, size);
    return (role_of(descriptor) == TAKES_SIGNALS ? read_signals : read)(descriptor, buffer, size);
}

HLS_EXPORT ssize_t OWN(__read_chk)(int descriptor, void *buffer, size_t size, size_t room) {
    return size <= room ? OWN(read)(descriptor, buffer, size)
                        : __read_chk(descriptor, buffer, size, room);
}
