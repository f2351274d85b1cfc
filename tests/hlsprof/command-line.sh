#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Mistakes are named before anything runs.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

refused() {
    expect_status 2 hlsprof "${@:2}"
    expect_match "$1" err
}

refused 'name a command'
refused "no command 'recrod'" recrod
refused 'record has no option --chace' record --chace -- true
refused 'record has no option -n' record -n 4 ./app
refused '-o needs a value' record -o
refused 'record needs a file and a command' record -o run.db
refused 'report takes one recorded run' report
refused '--counters names no event' record --counters , -- true
refused '--counters names no event' record --counters -- hlsrun -n 2 ./app
refused '--counters names no event' record --counters -o run.db -- true
refused '--counters names no event' record --counters hlsrun -n 2 ./app
refused '--counters names no event' validate --counters ''
refused "--sample-period is '0'" record --sample-period 0 -- true
refused "--idle-latency is '200,'" record --import perf.data --idle-latency 200,
refused '--import takes no command' record --import perf.data -- true
for size in 0 -1 12 1T lots ''; do
    refused "--cache-size is '$size'; give a size from 1K to 16G" record --cache-size "$size" -- true
done
expect_status 0 hlsprof record --help
expect_match '--cache-size' out
expect_status 0 hlsprof --version
expect_match '^hlsprof \(HLS\) [0-9]' out
