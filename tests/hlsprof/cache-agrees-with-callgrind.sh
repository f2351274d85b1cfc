#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# With the same caches, sampled sets are within 10% of Callgrind's misses, and all sets within 2%.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

readonly KIB=1024
gcc -O2 "$SOURCE/apps/bench/misses.c" -o plain -lm
hlscc -O2 --profile "$SOURCE/apps/bench/misses.c" -o profiled -lm

for kernel in stream gather matrix; do
    for sets in 10: 2:--all-sets; do
        # shellcheck disable=SC2086
        record --cache-size ${KIB}K ${sets#*:} -- ./profiled $kernel $KIB 2
        if [[ ! -e $kernel.log ]]; then
            valgrind --tool=callgrind --cache-sim=yes --LL=$((KIB << 10)),16,64 \
                --D1="$(query "SELECT size || ',' || ways FROM caches WHERE level = 1"),64" \
                --log-file=$kernel.log ./plain $kernel $KIB 2 >expected
        fi
        cmp expected out
        read -r loads stores < <(tr -d , <$kernel.log |
            sed -n 's/.*LLd misses:.*( *\([0-9]*\) rd + *\([0-9]*\) wr)/\1 \2/p')
        expect_near "${sets%:*}" "$loads" "$(query 'SELECT sum(loads) FROM misses')" "$kernel's loads"
        expect_near 10 "$stores" "$(query 'SELECT sum(stores) FROM misses')" "$kernel's stores"
    done
done
