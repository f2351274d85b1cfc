// SPDX-License-Identifier: LGPL-3.0-or-later
#undef _FORTIFY_SOURCE // Its inline functions have these names.

#include "runtime/check/input.h"

#include "runtime/site/preload/next.h"

#define DEFINE(type, name, parameters, arguments, filling) \
    HLS_EXPORT type(name) parameters {                     \
        filling;                                           \
        return NEXT(name) arguments;                       \
    }
#define ALIAS(name, target) \
    HLS_EXPORT extern typeof(target) name __attribute__((alias(#target), copy(target)))

HLS_INPUT_FUNCTIONS(DEFINE)
HLS_INPUT_ALIASES(ALIAS);
DEFINE(ssize_t, read, (int descriptor, void *buffer, size_t size), (descriptor, buffer, size),
       FILLS(buffer, size))
DEFINE(ssize_t, __read_chk, (int descriptor, void *buffer, size_t size, size_t room),
       (descriptor, buffer, size, room), FILLS(buffer, size))
