// SPDX-License-Identifier: GPL-3.0-or-later
// It asks with get_mempolicy, and so by another way than the runtime does.
#include "pages.h"

#include <err.h>
#include <numaif.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PAGE = 4096
};

static int node_of(char *byte) {
    __atomic_fetch_or(byte, 0, __ATOMIC_RELAXED);
    int node;
    if (get_mempolicy(&node, NULL, 0, byte, MPOL_F_NODE | MPOL_F_ADDR) != 0)
        err(EXIT_FAILURE, "get_mempolicy");
    return node;
}

void show_pages(const char *name, void *start, size_t size) {
    unsigned nodes = 0;
    for (size_t offset = -(uintptr_t)start % PAGE; start && offset + PAGE <= size; offset += PAGE)
        nodes |= 1U << node_of((char *)start + offset);
    if (start && !nodes)
        nodes = 1U << node_of(start);
    printf("%s %s %s", getenv("OMPI_COMM_WORLD_RANK"), name, start ? "" : "NULL");
    for (; nodes; nodes &= nodes - 1)
        printf("%d%s", __builtin_ctz(nodes), nodes & (nodes - 1) ? "," : "");
    printf("\n");
    fflush(stdout);
}
