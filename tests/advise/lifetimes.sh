#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Objects that never live together get the same fast memory, and those that do, do not.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

cat >app.c <<'END'
#include <mpi.h>
#include <stdlib.h>
enum { N = 1 << 18 };

static void sweep(volatile double *array, int rounds) {
    while (rounds-- > 0)
        for (int i = 0; i < N; i += 8)
            array[i] += 1;
}

int main(void) {
    MPI_Init(NULL, NULL);
    double *always = calloc(N, 8);
    sweep(always, 6);
    double *first = calloc(N, 8);
    sweep(first, 5), free(first);
    double *second = calloc(N, 8);
    double *beside = calloc(N, 8);
    sweep(second, 5), sweep(beside, 2), free(second), free(beside), free(always);
    return MPI_Finalize();
}
END
hlscc -O1 -g --profile app.c -o app
expect_status 0 hlsprof record --cache-size 256K -- hlsrun -n 1 ./app
printf '%s\n' high_bw,1,1,2M default,4,4,1G >memories.csv
advise run.db --memory memories.csv
expect_placed 'app.c:15 @ high_bw' 'app.c:17 @ high_bw'
expect_match '^high_bw: 2.0 MiB of 2.0 MiB' out

# Far more stages than are told apart.
for i in {1..200}; do echo "o$i 10 1000"; done | make_run run.db
sqlite3 run.db 'INSERT INTO lifetimes SELECT id, id, id + 0.5 FROM objects'
printf '%s\n' high_bw,1,1,160K default,4,4,1G >memories.csv
advise run.db --memory memories.csv
expect_equal 200 "$(grep -c @ app.place)"
