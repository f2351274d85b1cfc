#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# One rank may allocate while it holds the dynamic linker's lock, and another waits for that lock.
# timeout: 30
# shellcheck source=helpers.bash
source "$TESTS/placement/helpers.bash"

cat >walk.c <<'END'
#include <link.h>
#include <stdlib.h>
#include <unistd.h>
static int visit(struct dl_phdr_info *object, size_t size, void *unused) {
    sleep(1);
    return malloc(100) != NULL;
}
int walk(void) { return dl_iterate_phdr(visit, NULL); }
END
build_main program walk.c <<'END'
    int walk(void);
    MPI_Barrier(MPI_COMM_WORLD);
    assert(rank == 0 ? walk() : usleep(300000) == 0 && malloc(200));
END
echo 'walk.c:6 @ high_bw' >placement
hlsrun -n 2 --placement placement ./program
