#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# docs/mpi-functions.md is current, and its C functions are exactly those of libmpi.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

readonly page=$SOURCE/docs/mpi-functions.md bindings=$SOURCE/mpi-shim/bindings

awk -f "$bindings/page.awk" "$bindings/functions.txt" | diff - "$page" ||
    fail "the page is stale; run 'make mpi-functions'"

sed -n '/also as/ { h; s/MPI_/MPIX_/p; g }; p' "$page" |
    sed -n 's/^| .\(MPIX\?_\w*\). | C\(, Fortran\)\? |.*/\1/p' | sort >listed
nm --dynamic --defined-only "$BUILD/lib/hls/libmpi.so.40" | sed -n 's/.* P\(MPIX\?_\)/\1/p' | sort |
    diff listed - || fail "the page and libmpi disagree"
