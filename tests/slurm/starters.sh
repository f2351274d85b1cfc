#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# In an allocation, other commands can start hlsrun, and some jobs stay on their node.
# shellcheck source=common.bash
source "$TESTS/slurm/common.bash"

declare -a two_nodes=(--nodes=2 --ntasks-per-node=1)
places 'n01:2 n02:1' in_batch 'mpirun.openmpi --map-by ppr:1:node hlsrun -n 3 ./where' \
    "${two_nodes[@]}"
expect_error 'give srun --mpi=pmix' srun "${two_nodes[@]}" hlsrun -n 3 ./where

expect_status 0 in_batch 'hlsprof record --share -- hlsrun -n 3 ./where' "${two_nodes[@]}"
expect_equal '3|0|2' "$(sqlite3 run.db 'SELECT run.ranks, partial, count(*) FROM run, nodes')"

hlscc -D_GNU_SOURCE where.c -o alone
places 'n01:1' in_batch ./alone "${two_nodes[@]}"
places 'n01:1' in_srun_shell ./alone "${two_nodes[@]}"
places 'login:1' on_login_host ./alone "${two_nodes[@]}"

build_main parent <<<'assert(rank != 1 || system("hlsrun -n 3 ./where") == 0);'
places 'n02:3' in_batch 'hlsrun ./parent' "${two_nodes[@]}"

# A job on this node needs neither Open MPI nor Slurm's commands.
expect_status 0 in_batch "PATH=$BUILD/bin hlsrun /bin/cat /proc/self/maps" --ntasks=2
expect_match 'libhls-preload' out
expect_no_match 'libopen-pal' out
