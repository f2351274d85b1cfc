#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Generated programs whose statics are HLS print, on every rank, what their plain builds print.
# SEEDS='7 8 9' tries others.
# shellcheck source=helpers.bash
source "$TESTS/plugin/helpers.bash"

gcc -I"$SOURCE" "$TESTS/plugin/differential/generate-program.c" -o generate
for seed in ${SEEDS:-1 2 3}; do
    ./generate "$seed" >program.c
    gcc program.c -o plain
    expected=$( (./plain && ./plain && ./plain) | sort)
    for level in -O0 -O3 '-O2 -flto'; do
        # shellcheck disable=SC2086 # A level may be two flags.
        hlscc $level -fchecking program.c -o shared
        [[ $(hlsrun -n 3 ./shared | sort) == "$expected" ]] || fail "seed $seed differs at $level"
    done
done
