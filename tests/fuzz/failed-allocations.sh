#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Whichever allocation of start-up fails, the job gives the right answer or stops with one line.
# timeout: 1200
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

gcc -O2 -shared -fPIC "$TESTS/fuzz/failing-allocator.c" -o failing.so
hlscc "$TESTS/fuzz/starting.c" -o starting

# run_failing NUMBER COMMAND...
run_failing() {
    printf '\0%.0s' {1..16} >calls
    timeout 60 env FAIL_AT="$1" LD_PRELOAD="$PWD/failing.so" "${@:2}" >out 2>err
}

# sweep EXPECTED_OUTPUT COMMAND...: most calls are hwloc's, in the middle. Unless ALL_ALLOCATIONS is
# set, only a sample of those is failed.
sweep() {
    run_failing 0 "${@:2}" || fail "${*:2} fails with enough memory: $(<err)"
    local -i calls number status stops=0 first=40 last=160 sample=20
    local -a said
    calls=$(od -An -td8 -N8 calls)
    for ((number = 1; number <= calls; number++)); do
        if [[ ! ${ALL_ALLOCATIONS-} ]] &&
            ((number > first && number < calls - last && number % (calls / sample) != 0)); then
            continue
        fi
        status=0
        run_failing "$number" "${@:2}" || status=$?
        mapfile -t said <err
        if ((status == 1 && ${#said[@]} == 1)) && [[ ${said[0]} == hlsrun:*@(memory|ulimit)* ]]; then
            stops+=1
        elif ((status == 127)) && [[ ${said[*]} == *'out of memory to store relocation results'* ]]; then
            continue # Before 2.35, the dynamic linker allocates for an auditor.
        elif ((status != 0 || ${#said[@]} != 0)) || [[ $(<out) != "$1" ]]; then
            fail "allocation $number of ${*:2} gave status $status and: $(cat out err)"
        fi
    done
    ((stops > first)) || fail "only $stops failed allocations stopped ${*:2}"
    echo "${*:2}: $calls allocations, $stops stops"
}

readonly TWO_RANKS=$'84 yes\n84 yes'
sweep "$TWO_RANKS" hlsrun -n 2 -x GIVEN=yes --check ./starting
# hwloc takes this for the machine, so that pages are placed as on one with several domains.
HWLOC_THISSYSTEM=1 sweep "$TWO_RANKS" hlsrun -n 2 -x GIVEN=yes --topology 'numa:2 pu:1' \
    --map-by numa --bind-to none ./starting
if [[ ${ALL_ALLOCATIONS-} ]]; then
    GIVEN=yes sweep '42 yes' ./starting
fi
