// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/fuzz/readers.h"

#define main relax_main
#include "linker/hls-relax.c" // NOLINT(bugprone-suspicious-include)

static void read_to_relax(const char *path) {
    relax(path, true);
}

void (*const readers[])(const char *path) = {read_to_relax, NULL};
