#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A few of the tests of the pragmas, on ranks that are processes. tests/debian-apps has them all.
# shellcheck source=helpers.bash
source "$TESTS/site/helpers.bash"

again plain mpi/collectives/hls-operands.c fortran/collectives.sh check/heap-blocks.sh \
    pointers/callbacks.sh mpi/collectives/hls-persistent.c process/forked-view.c \
    mpi/collectives/hls-mixed-types.c check/late-parts.c
again mpich mpi/p2p/hls-buffers.c check/reading-files.sh cxx/declarations.cc \
    scopes/dlsym.sh process/shared-stream.sh check/rarer-calls.sh
