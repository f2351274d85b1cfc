#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# timeout: 400
# R, GPAW and numactl cannot be threads, and run as processes with both kinds of sharing.
# shellcheck source=../site/helpers.bash
source "$TESTS/site/helpers.bash"

cat >sum.R <<'END'
library(Rmpi)
cat(mpi.allreduce(mpi.comm.rank(0) + 1, type = 2, op = "sum", comm = 0), "\n")
mpi.quit()
END
cat >hydrogen.py <<'END'
from ase.build import molecule
from gpaw import GPAW
from gpaw.mpi import world
atoms = molecule('H2')
atoms.center(vacuum=2.0)
atoms.calc = GPAW(mode='fd', h=0.25, txt=None)
print('%d:%.5f\n' % (world.size, atoms.get_potential_energy()), end='')  # In one write.
END
build_count count
expect_status 0 open_mpi -n 2 gpaw python hydrogen.py
expect_match '^2:-6' out
energies=$(xargs <out)

for option in --oversubscribe --auto-share; do
    expect_counts '3 3' hlsrun -n 2 $option Rscript sum.R
    expect_counts "$energies" hlsrun -n 2 $option gpaw python hydrogen.py
    expect_counts '2 2' hlsrun -n 2 $option numactl --localalloc ./count
done
