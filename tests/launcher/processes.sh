#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What cannot be loaded as threads runs as processes, in one job.
# shellcheck source=processes.bash
source "$TESTS/launcher/processes.bash"

mpicc.openmpi world.c -o plain
mpicc.openmpi -no-pie world.c -o fixed
echo 'void *__libc_malloc(unsigned long);
    void *malloc(unsigned long size) { return __libc_malloc(size); }' >own.c
mpicc.openmpi world.c own.c -o own-malloc
# shellcheck disable=SC2016 # It is the script's variable.
script wrapper 'MARK=+$OMPI_COMM_WORLD_RANK exec "$@"'

runs '0/3:0 1/3:0 2/3:0' './fixed is not position-independent' -n 3 ./fixed
runs '0/2:0 1/2:0' './own-malloc has its own malloc' --ranks-per-node 2 ./own-malloc
runs '0/2:0+0 1/2:0+1' './wrapper is a script' -n 2 ./wrapper ./plain
runs '0/2:0! 1/2:0!' 'env starts other programs' -n 2 env MARK=! ./plain
runs '0/2:0 1/2:0' 'sh starts other programs' -n 2 sh -c './plain && true'
expect_no_match 'HLS data' err
if mpirun_takes_several_programs; then
    runs '0/3:0 1/3:1! 2/3:1!' 'the job has several programs' -n 1 ./plain : -n 2 -x MARK=! ./fixed
    runs '0/2:0! 1/2:1!' 'the job has several programs' --mca mca_base_env_list MARK=! \
        -n 1 ./plain : -n 1 ./fixed
    printf '%s\n' '# two programs' '-n 1 ./plain' '' '-n 1 ./fixed // the second' >list
    runs '0/2:0 1/2:1' 'the job has several programs' --app list
fi

mkdir inner
runs "$PWD/inner" '.*/wrapper is a script' -n 1 --wdir inner ./wrapper pwd
runs 'for rank 1' 'only mpirun does --stdin 1' -n 2 --stdin 1 cat <<<'for rank 1'
expect_status 7 hlsrun -n 1 sh -c 'exit 7'
expect_status 0 hlsrun --processes -n 2 cut -d' ' -f1 /proc/self/stat
expect_equal 2 "$(sort -u out | wc -l)"
expect_no_output cat err

echo 'int MPI_Comm_spawn(void);
    int main(int argc, char **argv) { return argc > 1 && MPI_Comm_spawn(); }' >spawn.c
mpicc.openmpi spawn.c -o spawn
expect_status 0 hlsrun -n 1 ./spawn
expect_match 'spawn spawns processes' err

# One of mpirun's own processes cannot start more.
expect_status 126 openmpi_run -n 1 hlsrun -n 2 ./fixed
expect_match 'must be processes; start it with hlsrun, mpirun or srun alone' err
