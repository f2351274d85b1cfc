#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A single that changes private state in Fortran is stopped, and one that only seems to is not.
# shellcheck source=helpers.bash
source "$TESTS/private/helpers.bash"

seq 3 >numbers
hlsfort -O2 -fchecking "$programs/mistakes.f90" -o mistakes
expect_stops ./mistakes "$programs/mistakes.f90"
for checks in '' --check; do
    hlsrun -n 3 $checks ./mistakes 0
done
