#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# srun starts one hlsrun on each node, directly or through a script, from any shell.
# shellcheck source=common.bash
source "$TESTS/slurm/common.bash"

[[ $(srun --mpi=list 2>&1) == *pmix* ]] || skip "this Slurm was built without PMIx"
[[ $(dpkg-query --show --showformat '${Version}' 'libpmix2*') != *4.0.0-* ]] ||
    skip "with PMIx 4.0.0, srun now and then hangs Open MPI's own programs too"

declare -a two_nodes=(--nodes=2 --ntasks-per-node=1)
start='srun --mpi=pmix --cpu-bind=none --kill-on-bad-exit'
places 'n01:3 n02:3' in_batch "$start hlsrun --ranks-per-node 3 ./where" "${two_nodes[@]}"

echo 'hlsrun -n 3 ./where; exit' >wrapper
places 'n01:2 n02:1' in_salloc_shell "$start sh wrapper" "${two_nodes[@]}"
places 'n01:2 n02:1' in_srun_shell "$start --overlap sh wrapper" "${two_nodes[@]}"

# Some sites make PMIx the default, so that a shell gets its variables too.
places 'n01:2 n02:1' in_srun_shell 'hlsrun -n 3 ./where' --mpi=pmix "${two_nodes[@]}"
