#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# FFTW, whose planner is not thread-safe, transforms across ranks as it does under mpirun.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

mpicc.openmpi -O1 -I"$SOURCE" "$TESTS/debian-apps/fftw.c" -lfftw3_mpi -lfftw3 -lm -o program
for ranks in 3 4; do
    openmpi_run -n $ranks ./program | sort >theirs
    hlsrun -n $ranks ./program | sort >ours
    expect_equal 30 "$(wc -l <ours)"
    diff theirs ours
done
