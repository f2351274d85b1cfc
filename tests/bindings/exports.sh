#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Whatever a program may import from Open MPI's libraries, it finds in ours.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

readonly ours=$BUILD/lib/hls
mkdir theirs
for library in "$ours"/libmpi*.so.40; do
    ln -s "$(open_mpi_library "${library##*/}")" "theirs/${library##*/}"
done

ln -s "$(open_mpi_library libmpi_usempif08.so.40)" theirs/modern

# exports PATTERN LIBRARY...: each matching line is a symbol's type and name.
exports() {
    nm --dynamic --defined-only "${@:2}" | cut -c18- | grep -E "^$1" | cut -c3- | sort -u
}

# expect_exports PATTERN LIBRARY...
expect_exports() {
    (cd theirs && exports "$@") | grep -Eiv "_f90_*$|_fn_null_f$" >wanted
    (cd "$ours" && exports '. ' "${@:2}") >found
    expect_match . wanted
    expect_no_output comm -23 wanted found
}

expect_exports '. P?MPIX?_[A-Z](_|[a-z])' libmpi.so.40
# Open MPI keeps Fortran's predefined callbacks in libmpi. Its _f90 helpers are private.
expect_exports '. (P?MPIX?|p?mpix?)_' libmpi.so.40 libmpi_mpifh.so.40
expect_exports '. p?mpi_sizeof' libmpi_usempi_ignore_tkr.so.40
# The auditor gives a program libmpi_mpifh for the library of mpi_f08.
exports '. (p?mpix?_|__mpi_|ompi_f08_)' theirs/modern >wanted
expect_match mpi_send_f08_ wanted
expect_no_output comm -23 wanted <(exports '. ' "$ours"/libmpi{,_mpifh}.so.40)
has_cxx_bindings || exit 0
# A program has its own copy of each weak symbol, unless a member in the library anchors it.
expect_exports '([^VW] _ZN3MPI|. _ZT[ISV]N3MPI(3Win|8Datatype)|. ompi_mpi_cxx_(op|grequest))' \
    libmpi_cxx.so.40
