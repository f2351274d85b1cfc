// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <stddef.h>

#define MIB ((size_t)1 << 20)
#define SHOW(variable) show_pages(#variable, variable, sizeof(variable))

// Touches the pages that lie wholly in these bytes, or else the first, asks the kernel where they
// are, and prints "RANK NAME NODES", as in "1 table 1,3".
#ifdef __cplusplus
extern "C"
#endif
    void
    show_pages(const char *name, void *start, size_t size);
