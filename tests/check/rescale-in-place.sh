#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# As in Gadget-2: the table is broadcast, and then every rank rescales it.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

for level in -O0 -O3; do
    build $level <<'EOF'
enum { ENTRIES = 65 * 65 * 65 };
static double force[ENTRIES], potential[ENTRIES];
#pragma hls node(force, potential)
static void run(void) {
    double *computed = calloc(ENTRIES, sizeof *computed);
    MPI_Allreduce(computed, force, ENTRIES, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(computed, potential, ENTRIES, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < ENTRIES; i++) {
        force[i] /= 2.5 * 2.5;
        potential[i] /= 2.5;
    }
}
EOF
    expect_error "wrote to '(force|potential)' outside 'single'" hlsrun -n 4 ./program
    expect_status 1 hlsrun -n 4 --check ./program
    line=$(grep -n 'force\[i\] /=' program.c | cut -d: -f1)
    ranks='ranks 0-3'
    expect_match "^hlsrun: $ranks wrote to 'force' outside 'single' at program.c:${line}[,;]" err
    expect_match "^hlsrun: $ranks wrote to 'potential' .* at program.c:$((line + 1))[,;]" err
    expect_match '^hlsrun: --check failed$' err
    expect_equal 3 "$(grep -c ^hlsrun err)"
done
