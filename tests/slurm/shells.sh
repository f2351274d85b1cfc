#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# hlsrun finds the allocation from each kind of shell.
# shellcheck source=common.bash
source "$TESTS/slurm/common.bash"

declare -a two_by_two=(--nodes=2 --ntasks=4 --ntasks-per-node=2)
echo 'n02 slots=2' >hosts
for shell in on_login_host in_salloc_shell in_srun_shell; do
    places 'n01:2 n02:2' "$shell" 'hlsrun -n 4 ./where' "${two_by_two[@]}"
    places 'n02:2' "$shell" 'hlsrun --hostfile hosts ./where' "${two_by_two[@]}"
done
places 'n02:3' on_login_host 'hlsrun ./where' --ntasks=3 --nodelist=n02
places 'n01:3' in_srun_shell 'hlsrun ./where' --ntasks=3

# A shell whose step has only some of the job's nodes.
places 'n02:1 n07:1' type_into 'hlsrun ./where' salloc --nodes=3 \
    srun --nodes=2 --ntasks=2 --nodelist=n02,n07 --pty sh

# A script inherits the variables of the step that submits it.
declare -f in_batch >submit
echo "in_batch 'hlsrun ./where' --ntasks=2 --nodelist=n02" >>submit
places 'n02:2' in_srun_shell 'bash submit' --ntasks=2

# So does one that a task of the same shape submits, as chains of checkpointed jobs do.
declare -f in_batch >submit
echo "in_batch 'hlsrun -n 4 ./where' --nodes=2 --ntasks-per-node=1" >>submit
# shellcheck disable=SC2016 # The task's shell expands it.
places 'n01:2 n02:2' srun --quiet --nodes=2 --ntasks-per-node=1 \
    sh -c '[ $SLURM_PROCID != 0 ] || bash submit'

# In a farm of tasks, each runs a job of its own.
places 'n02:4' srun --quiet --mpi=none --ntasks=2 --nodelist=n02 hlsrun --host localhost -n 2 ./where
expect_equal 2 "$(grep -c '^rank 1 ' out)"
