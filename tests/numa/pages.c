// SPDX-License-Identifier: GPL-3.0-or-later
// It asks with get_mempolicy, and so by another way than the runtime does.
#include "pages.h"

#include <err.h>
#include <fcntl.h>
#include <numaif.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PAGE = 4096
};

// Only a write gives a page its memory, and the checks would stop a store outside `single`.
static void touch(const char *byte) {
    int memory = open("/proc/self/mem", O_WRONLY);
    if (pwrite(memory, &(char){*byte}, 1, (off_t)byte) != 1)
        err(EXIT_FAILURE, "/proc/self/mem");
    close(memory);
}

static int node_of(char *byte) {
    touch(byte);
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
