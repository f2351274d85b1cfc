#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A rank's stack follows ulimit -s, and its globals may be huge.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

build_main large -mcmodel=medium <<'END'
    static char zeros[3UL << 30];
    static char initialised[8 << 20] = {1};
    volatile char frame[(size_t)atoi(argv[1]) << 20];
    frame[0] = zeros[sizeof zeros - 1] += rank + initialised[0]++;
    MPI_Barrier(MPI_COMM_WORLD);
    assert(frame[0] == rank + 1 && zeros[sizeof zeros - 1] == rank + 1 && initialised[0] == 2);
END
(ulimit -S -s 8192 && hlsrun -n 3 ./large 7)
[[ $(ulimit -H -s) == unlimited ]] || skip 'the hard limit on the stack cannot be raised'
(ulimit -S -s 300000 && hlsrun -n 3 ./large 280)
(ulimit -S -s unlimited && hlsrun -n 3 ./large 500)
