#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# hlsrun undoes the binding that mpirun gives it by default, but keeps one that was asked for.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
readonly show=(grep Cpus_allowed_list /proc/self/status)
whole=$("${show[@]}")
bound=$(mpirun.openmpi -n 1 "${show[@]}")
[[ $bound != "$whole" ]] || skip "mpirun binds nothing on a machine with one core"

expect_equal "$whole" "$(mpirun.openmpi -n 1 hlsrun -n 1 --bind-to none "${show[@]}")"
expect_equal "$bound" "$(OMPI_MCA_hwloc_base_binding_policy=core \
    PRTE_MCA_hwloc_default_binding_policy=core \
    mpirun.openmpi -n 1 hlsrun -n 1 --bind-to none "${show[@]}")"
