#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# MPIEXEC_TIMEOUT limits a job as it does under mpirun, unless --timeout is given.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

MPIEXEC_TIMEOUT=1 expect_status 110 hlsrun -n 2 sleep 100
MPIEXEC_TIMEOUT=1000 expect_status 110 hlsrun -n 2 --timeout 1 sleep 100
MPIEXEC_TIMEOUT=0 expect_status 0 hlsrun -n 2 sleep 0
MPIEXEC_TIMEOUT=soon expect_error 'MPIEXEC_TIMEOUT must be' hlsrun -n 2 sleep 0
