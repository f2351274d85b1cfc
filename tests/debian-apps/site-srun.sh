#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# timeout: 1800
# The tests of the pragmas under srun: a plain build through PMIx, and MPICH's through PMI-2.
# shellcheck source=../slurm/common.bash
source "$TESTS/slurm/common.bash"
# shellcheck source=../site/helpers.bash
source "$TESTS/site/helpers.bash"

for site in srun-pmix srun-pmi2; do
    again $site scopes/regions.c mpi/collectives/hls-operands.c fortran/collectives.sh \
        check/{sums-of-parts.c,heap-blocks.sh,unknown-sums.sh} pointers/{callbacks.sh,fortran.sh} \
        cxx/containers-and-virtual-calls.cc private/fortran.sh
done

export UCX_TLS=self,posix
build_count count --mpi=mpicc.mpich
# shellcheck disable=SC2016 # The rank's shell expands it.
capture srun --mpi=pmi2 --nodes=2 --ntasks-per-node=2 ./count '[ $SLURM_NODEID = 1 ] || kill -9 $PPID'
((status != 0)) || fail "the job has survived its rank"
expect_match 'rank 0 has died' err
expect_counts '1 1' srun --nodes=1 --ntasks=2 ./count
expect_match 'as srun has not made them one job' err
