#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# On seeded random cases, no subset of the objects costs less than the advised one.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

RANDOM=1
for ((round = 0; round < 60; round++)); do
    # Every third case has nearly equal misses per page, which is the hard kind.
    for ((object = 0; object < 3 + round % 9; object++)); do
        pages=$((1 + RANDOM % 40))
        echo "x$object $pages $((round % 3 ? RANDOM : 100 * pages + 7)) $((round % 3 ? RANDOM : 0))"
    done >objects
    room=$((1 + RANDOM % (20 * object))) load=$((1 + RANDOM % 9)) store=$((1 + RANDOM % 14))
    printf '%s\n' default,10,10,1G "high_bw,$load,$store,$((4 * room))K" >memories.csv
    make_run run.db <objects
    advise run.db --memory memories.csv
    awk -v room="$room" -v load="$load" -v store="$store" '
        function best(i, left, taken, skipped) {
            if (i > count) return left < 0 ? -1 : 0
            skipped = best(i + 1, left)
            if (pages[i] > left) return skipped
            taken = gain[i] + best(i + 1, left - pages[i])
            return taken > skipped ? taken : skipped
        }
        NR == FNR {
            number[$1] = ++count
            pages[count] = $2
            gain[count] = $3 * (10 - load) + $4 * (10 - store)
        }
        NR > FNR && /@/ { used += pages[number[$1]]; gained += gain[number[$1]] }
        END { exit used > room || gained != best(1, room) }' objects app.place ||
        fail "case $round: $(cat objects memories.csv app.place)"
done
