#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# timeout: 600
# hlsprof's headline is within 15% of the fall in the peak that is then measured, on four ranks. It
# needs an otherwise idle machine, and prints the figures in MiB.
# shellcheck source=../hlsprof/lib.bash
source "$TESTS/hlsprof/lib.bash"

readonly INPUTS=$SOURCE/apps/bench/inputs
readonly MPIRUN=(mpirun.openmpi --allow-run-as-root --oversubscribe --mca mpi_yield_when_idle 1 -n 4)
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
gcc -O2 -D_GNU_SOURCE "$SOURCE/apps/bench/peak.c" -o peak

misses=

peak_of() {
    expect_status 0 ./peak peak.txt "$@"
    echo $(($(cut -d ' ' -f 1 peak.txt) >> 10))
}

# expect_fall WHAT COLUMN BEFORE AFTER
expect_fall() {
    local -r foreseen=$(query "SELECT $2 >> 20 FROM headline")
    echo "$1: foreseen $foreseen, measured $(($3 - $4)) of $3"
    local -ri error=$((foreseen - ($3 - $4)))
    ((100 * ${error#-} <= 15 * ($3 - $4))) || misses+="$1; "
}

# check_hlsshare NAME COMMAND...
check_hlsshare() {
    record -- "${MPIRUN[@]}" "${@:2}"
    expect_fall "$1 under hlsshare" saved_by_auto_share "$(peak_of "${MPIRUN[@]}" "${@:2}")" \
        "$(peak_of "${MPIRUN[@]}" hlsshare --scope node "${@:2}")"
}

# check_both PROGRAM ARGUMENT...
check_both() {
    mpicc.openmpi -O3 -g "$SOURCE/apps/$1.c" -I"$SOURCE" -o plain -lm
    hlscc -O3 "$SOURCE/apps/$1.c" -I"$SOURCE" -o shared -lm
    check_hlsshare "$1" ./plain "${@:2}"
    expect_fall "$1 with pragmas" saved_by_pragmas "$(peak_of hlsrun -n 4 ./plain "${@:2}")" \
        "$(peak_of hlsrun -n 4 ./shared "${@:2}")"
}

check_both eos 128 5
check_both ewald 33 16
check_both matrix 262144 0 1
check_both mesh 262144 0 5
check_both raytrace 280 256
check_hlsshare LAMMPS lmp -log none -in "$INPUTS/lammps.in"
check_hlsshare NumPy /usr/bin/python3 "$INPUTS/numpy-tables.py"
cp "$INPUTS/elk.in" .
check_hlsshare Elk elk-lapw
[[ -z $misses ]] || fail "more than 15% off: ${misses%; }"
