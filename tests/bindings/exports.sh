#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Whatever a program may import from Open MPI's libraries, it finds in ours.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

theirs=$(dirname "$(gcc -print-file-name=libmpi_mpifh.so.40)")
readonly theirs ours=$BUILD/lib/hls

# exports PATTERN LIBRARY...: each matching line is a symbol's type and name.
exports() {
    nm --dynamic --defined-only "${@:2}" | cut -c18- | grep -E "^$1" | cut -c3- | sort -u
}

# expect_exports PATTERN LIBRARY...
expect_exports() {
    (cd "$theirs" && exports "$@") | grep -iv '_f90_*$\|_fn_null_f$' >wanted
    (cd "$ours" && exports '. ' "${@:2}") >found
    expect_equal '' "$(comm -23 wanted found | xargs)"
}

expect_exports '. P?MPI_[A-Z](_|[a-z])' libmpi.so.40
# Open MPI keeps Fortran's predefined callbacks in libmpi. Its _f90 helpers are private.
expect_exports '. (P?MPI|p?mpi)_' libmpi.so.40 libmpi_mpifh.so.40
expect_exports '. p?mpi_sizeof' libmpi_usempi_ignore_tkr.so.40
# A program has its own copy of each weak symbol, unless a member in the library anchors it.
expect_exports '([^VW] _ZN3MPI|. _ZT[ISV]N3MPI(3Win|8Datatype)|. ompi_mpi_cxx_(op|grequest))' \
    libmpi_cxx.so.40
