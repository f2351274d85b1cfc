#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# timeout: 1800
# The tests of the pragmas, on the processes of Open MPI, built with --mpi=.
# shellcheck source=../site/helpers.bash
source "$TESTS/site/helpers.bash"

again open-mpi "${PRAGMA_TESTS[@]}"
