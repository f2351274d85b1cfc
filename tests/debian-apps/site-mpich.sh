#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# timeout: 1800
# The tests of the pragmas, on the processes of MPICH.
# shellcheck source=../site/helpers.bash
source "$TESTS/site/helpers.bash"

again mpich "${PRAGMA_TESTS[@]}" "${MPI_4_TESTS[@]}"
