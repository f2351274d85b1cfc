// SPDX-License-Identifier: LGPL-3.0-or-later
// A child inherits the descriptors of all ranks. If it kept another rank's pipe open, the reader of
// that would never see its end.
#include "runtime/job/memory.h"
#include "runtime/process/process.h"

#include <string.h>
#include <sys/stat.h>

// By descriptor. An entry is out of date once the descriptor leads to another inode.
static struct end {
    int index;
    ino_t inode;
    dev_t device;
} * table;
static int table_size;

void hls_pipe_opened(int index, const int ends[2]) {
    for (int i = 0; i < 2; i++) {
        if (ends[i] >= table_size) {
            table = hls_resize(table, ends[i] + 1, sizeof *table);
            memset(table + table_size, 0, (ends[i] + 1 - table_size) * sizeof *table);
            table_size = ends[i] + 1;
        }
        struct stat status;
        if (fstat(ends[i], &status) == 0)
            table[ends[i]] = (struct end){index, status.st_ino, status.st_dev};
    }
}

void hls_visit_foreign_pipes(int index, void (*visit)(int descriptor, void *context),
                             void *context) {
    for (int descriptor = 0; descriptor < table_size; descriptor++) {
        const struct end *end = &table[descriptor];
        struct stat status;
        if (end->inode && end->index != index && fstat(descriptor, &status) == 0 &&
            status.st_ino == end->inode && status.st_dev == end->device)
            visit(descriptor, context);
    }
}
