#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The ranks of a node get all of its allocated cores, though they are one process.
export BIND=1
# shellcheck source=common.bash
source "$TESTS/slurm/common.bash"

declare -i cpus
cpus=$(sinfo --nodes=n01 --noheader --format=%c)
((cpus > 1 && cpus == $(nproc))) || skip "this needs several processors, and all of the machine's"

build_main cores -include sched.h <<'END'
    cpu_set_t own;
    sched_getaffinity(0, sizeof own, &own);
    printf("%d bound, %s allocated, %s per task\n", CPU_COUNT(&own), getenv("SLURM_CPUS_ON_NODE"),
           getenv("SLURM_CPUS_PER_TASK"));
END

declare -a full=(--nodes=2 --ntasks-per-node="$cpus" --cpus-per-task=1)
for shell in in_batch on_login_host in_salloc_shell in_srun_shell; do
    expect_status 0 "$shell" 'hlsrun --bind-to none ./cores' "${full[@]}"
    expect_equal $((2 * cpus)) "$(grep -c "^$cpus bound, $cpus allocated, 1 per task" out)"
done

# A task of several cores is one slot.
expect_status 0 in_batch 'hlsrun ./cores' --nodes=2 --ntasks=2 --cpus-per-task="$cpus"
expect_equal 2 "$(grep -c "^$cpus bound, $cpus allocated, $cpus per task" out)"

# The user's own binding is kept.
expect_status 0 in_srun_shell "taskset -c $((cpus - 1)) hlsrun -n 2 --bind-to none ./cores" \
    "${full[@]}"
expect_equal 2 "$(grep -c '^1 bound' out)"
