#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# ScaLAPACK's LU tests, in Fortran over the BLACS, pass as they do under mpirun, also on hosts.
# timeout: 900
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

readonly FOLDER=/usr/lib/x86_64-linux-gnu/scalapack/openmpi-tests

# Prints each case's sizes and verdict without its times, and the totals.
factor() {
    "$@" -n 4 $FOLDER/xdlu | awk '/^WALL/ { $9 = $10 = $11 = ""; print } /tests completed/'
}

cp $FOLDER/LU.dat .
factor openmpi_run >theirs
factor hlsrun >ours
expect_match '^ *240 tests completed and passed' ours
diff theirs ours

need_hosts
for layout in 2+2 1+2+1; do
    factor on_hosts $layout | diff theirs -
done
