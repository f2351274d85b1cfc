#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The build takes the Open MPI on PATH or in MPICC, refuses what it cannot use, and notices changes.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

unset MAKEFLAGS MPICC
readonly record=$PWD/build/obj/open-mpi-release object=$PWD/build/obj/runtime/launcher/mpirun.o

# pretend FOLDER VERSION-LINE
pretend() {
    mkdir -p "$1"
    cat >"$1/mpicc" <<END
#!/bin/sh
[ "\$1" != --showme:version ] || echo "mpicc: $2"
END
    chmod +x "$1/mpicc"
}

build() {
    make -C "$SOURCE" BUILD="$PWD/build" "$@"
}

pretend old 'Open MPI 3.1.6 (Language: C)'
pretend new 'Open MPI 6.0.0 (Language: C)'
pretend mpich 'unrecognized option'
pretend module 'Open MPI 5.0.3 (Language: C)'
expect_error "needs Open MPI 4 or 5, but there is no 'absent'" build MPICC=absent "$record"
expect_error 'belongs to another MPI' build MPICC="$PWD/mpich/mpicc" "$record"
expect_error 'is that of Open MPI 3.1.6' build MPICC="$PWD/old/mpicc" "$record"
expect_error 'is that of Open MPI 6.0.0' build MPICC="$PWD/new/mpicc" "$record"

PATH=$PWD/module:$PATH expect_status 0 build "$object"
expect_match "$PWD/module/mpirun" "$object"
expect_status 0 build MPICC="$PWD/module/mpicc" "$object"
expect_no_match CC out

PATH=$PWD/mpich:$PATH expect_status 0 build "$object"
expect_match '/mpirun\.openmpi' "$object"
