#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The programs of this folder pass unoptimised and fully optimised, under GCC's own verifiers.
# shellcheck source=helpers.bash
source "$TESTS/plugin/helpers.bash"

for program in "$TESTS"/plugin/*.c; do
    for level in -O0 -O3; do
        hlscc "$level" -g3 -fchecking -fopenmp -foffload=disable -I"$SOURCE" "$program" -o program
        hlsrun -n 3 ./program || fail "status $? from ${program##*/} at $level"
    done
done
hlscc -O2 -fcompare-debug -I"$SOURCE" -c "$TESTS/plugin/accesses.c"

# The plugin's trees survive the collector, and a flexible array member keeps its size.
hlscc -O1 --param ggc-min-expand=1 --param ggc-min-heapsize=0 -fsanitize=object-size \
    -fsanitize-undefined-trap-on-error -I"$SOURCE" "$TESTS/plugin/accesses.c" -o program
hlsrun -n 1 ./program
