#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# LAMMPS, in C++ with dozens of libraries, melts a crystal as it does under mpirun, also on hosts.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# Prints the table of step, temperature, energies and pressure.
melt() {
    "$@" -n 4 lmp -log none -in /usr/share/lammps/examples/melt/in.melt |
        sed -n '/^Step/,/^Loop time/p' | grep -v '^Loop time'
}

melt openmpi_run >theirs
melt hlsrun >ours
expect_match '^ +250 +1\.6645597 ' ours
diff theirs ours

need_hosts
for layout in 2+2 1+2+1; do
    melt on_hosts $layout | diff theirs -
done
