#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Without sampling, verdicts join the probe's latency to the simulated misses.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >app.c <<'C'
#include <unistd.h>
volatile char table[8 << 20];
__attribute__((noipa)) void sweep(void) {
    for (int i = 0; i < sizeof table; i += 64)
        table[i];
}
int main(void) {
    sweep();
    sleep(1);
}
C
hlscc -O1 --profile app.c -o app
build_paranoid
expect_status 0 ./paranoid hlsprof record --latency --cache-size 1M -- hlsrun -n 1 ./app
expect_equal estimated "$(query "SELECT method FROM measurements WHERE name = 'latency'")"
hlsprof report run.db >text
expect_match '^  Relative latency on .*: [0-9.]+ \([0-9]+ ns, and [0-9]+ ns when idle\)' text

# The latencies are then made up, so that no timing decides. One stray lap changes nothing.
for case in '110 1.10 +0.00  none' '200 2.00 +0.00  bandwidth'; do
    sqlite3 run.db "UPDATE probes SET nanoseconds = iif(seconds IS NULL, 100, ${case%% *});
                    UPDATE probes SET nanoseconds = 9999 WHERE seconds = (SELECT max(seconds) FROM probes)"
    expect_match "^ +26[0-9] +${case#* } +sweep: table$" <(hlsprof report run.db)
done
