#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# In a batch script, hlsrun puts the ranks where mpirun does.
# shellcheck source=common.bash
source "$TESTS/slurm/common.bash"

if [[ ! ${SLURM_JOB_ID-} ]]; then
    # The rest of this file is the script.
    in_batch "bash $0" --nodes=3 --exclusive
    exit
fi
expect_equal 'n[01-02,07] 4(x2),1' "$SLURM_NODELIST $SLURM_TASKS_PER_NODE"

cat >mpirun-where <<'END'
#!/bin/sh
echo rank $OMPI_COMM_WORLD_RANK $(hostname)
END
chmod +x mpirun-where

like_mpirun() {
    # Open MPI 5 would count the real cores, and not those that the nodes claim.
    local -a by_slot=(--map-by slot:oversubscribe)
    [[ ${2-} != -N ]] || by_slot=()
    places "$1" mpirun.openmpi --bind-to none "${by_slot[@]}" "${@:2}" ./mpirun-where
    places "$1" hlsrun "${@:2}" ./where
}

like_mpirun 'n01:4 n02:4 n07:1'
like_mpirun 'n01:2' -n 2
like_mpirun 'n01:4 n02:1' -n 5
like_mpirun 'n01:5 n02:5 n07:1' -n 11
like_mpirun 'n01:1 n02:1 n07:1' -N 1
like_mpirun 'n02:4 n07:1' --host n02:4,n07
printf '%s\n' n02 n07 >hosts
like_mpirun 'n02:4 n07:1' --hostfile hosts

# A node's ranks stay consecutive, but there are as many on each as under mpirun.
places 'n01:2 n02:1 n07:1' hlsrun -n 4 --map-by node ./where
places 'n01:3 n02:3 n07:1' hlsrun -n 7 --map-by NODE:oversubscribe ./where
places 'n01:2 n02:2 n07:2' hlsrun --map-by ppr:2:node ./where
places 'n01:2 n02:1' hlsrun -n 3 --map-by ppr:2:node ./where
places 'n01:2 n02:2 n07:2' hlsrun --topology 'package:2 pu:4' --map-by ppr:1:socket ./where
places 'n01:2 n02:2 n07:2' hlsrun -n 6 --topology 'package:2 pu:4' --map-by ppr:1:socket ./where

# Each host gets its own count, in whichever order they are named.
places 'n01:1 n02:3 n07:2' hlsrun --host n07:2,n02:3,localhost ./where
expect_error "host 'login' is not in the Slurm allocation" hlsrun --host n02,login ./where
expect_error 'need 4 hosts, but the list has 3' hlsrun -n 8 -N 2 ./where
expect_error 'gdb needs a job that runs on this node alone' hlsrun --gdb ./where
SLURM_TASKS_PER_NODE='4(x2)' expect_error 'leaves out some of the nodes' hlsrun ./where
expect_error 'scontrol cannot list the allocated nodes' env PATH="$BUILD/bin" hlsrun ./where
