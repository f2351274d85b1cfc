#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What every shell test sources. It starts in an empty folder with the built commands on PATH,
# and SOURCE, TESTS and BUILD name the project's folders.
set -euo pipefail

fail() {
    echo "failed: $*" >&2
    exit 1
}

skip() {
    echo "$*"
    exit 77
}

# expect_equal EXPECTED ACTUAL
expect_equal() {
    [[ $1 == "$2" ]] || fail "expected '$1', got '$2'"
}

# expect_match REGEX FILE
expect_match() {
    grep -Eq -- "$1" "$2" || fail "no line matches '$1' in: $(cat "$2")"
}

# expect_no_match REGEX FILE
expect_no_match() {
    ! grep -E -- "$1" "$2" || fail "a line of $2 matches '$1'"
}

# expect_status STATUS COMMAND...: leaves the command's output in the files out and err.
expect_status() {
    local -i status=0
    "${@:2}" >out 2>err || status=$?
    ((status == $1)) || fail "status $status, not $1, from ${*:2}: $(cat out err)"
}

# expect_error REGEX COMMAND...: the command fails, and says so on stderr (left in err).
expect_error() {
    ! "${@:2}" >out 2>err || fail "succeeded: ${*:2}"
    expect_match "$1" err
}

openmpi_run() {
    mpirun.openmpi --allow-run-as-root --oversubscribe --mca mpi_yield_when_idle 1 "$@"
}
