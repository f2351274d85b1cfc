#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A program of MPICH is started by the launcher of that, and never as jobs of one rank.
# shellcheck source=processes.bash
source "$TESTS/launcher/processes.bash"
need_command mpicc.mpich

export UCX_TLS=self,posix UCX_LOG_LEVEL=error
mpicc.mpich world.c -o other
runs '0/2:0! 1/2:0!' './other was built for another MPI \(libmpich.so' \
    -n 2 --oversubscribe --mca btl self -x MARK=! --timeout 60 ./other
runs '0/3:0 1/3:1 2/3:1' 'the job has several programs' -n 1 ./other : -n 2 ./other
script wrapper 'exec ./other'
runs '0/2:0 1/2:0' './wrapper is a script' --host localhost:2 ./wrapper

mpicc.mpich -shared -fPIC -Dmain=solve world.c -o libsolver.so
echo 'int solve(int, char **);
    int main(int argc, char **argv) { return solve(argc, argv); }' >main.c
gcc main.c "$PWD/libsolver.so" -o indirect
runs '0/2:0 1/2:0' './indirect was built for another MPI' -n 2 ./indirect

expect_error '--rankfile cannot be passed on to MPICH' hlsrun -n 2 --rankfile ranks ./other
expect_error '--map-by ppr:1:core cannot be passed on' hlsrun --map-by ppr:1:core ./other
expect_error 'give -n' hlsrun ./other

# shellcheck disable=SC2016 # It is the script's variable.
script hiding 'ending=her; exec ./ot$ending'
capture hlsrun -n 2 ./hiding
expect_no_match '^0/1' out
# An MPICH that was built with PMIx joins Open MPI's job, and 4.2 stops without the reason.
matches '^1/2' out || matches '^\(unknown\)\(\): Other MPI error' err ||
    expect_match "took this MPICH program for Open MPI's" err
