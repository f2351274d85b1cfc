// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/collective/spares.h"

#include "runtime/job/memory.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_SPARES = 16
};

// The oldest comes first.
static struct spare {
    void *block;
    size_t bytes;
} spares[MOST_SPARES];
static int count;
static size_t total_bytes;

static void *remove_spare(struct spare *spare) {
    void *block = spare->block;
    total_bytes -= spare->bytes;
    count--;
    memmove(spare, spare + 1, (spares + count - spare) * sizeof *spare);
    return block;
}

void *spare_take(size_t bytes) {
    struct spare *best = NULL;
    for (struct spare *each = spares; bytes >= SMALLEST_SPARE && each < spares + count; each++)
        if (each->bytes >= bytes && (!best || each->bytes <= best->bytes))
            best = each;
    return best ? remove_spare(best) : hls_resize(NULL, bytes, 1);
}

void spare_keep(void *block) {
    size_t bytes = malloc_usable_size(block);
    if (bytes < SMALLEST_SPARE || bytes > MOST_SPARE_BYTES) {
        free(block);
        return;
    }
    while (count == MOST_SPARES || total_bytes + bytes > MOST_SPARE_BYTES)
        free(remove_spare(spares));
    spares[count++] = (struct spare){block, bytes};
    total_bytes += bytes;
}
