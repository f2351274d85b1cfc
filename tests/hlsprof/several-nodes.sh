#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A job of several nodes gives one file, in which the nodes are compared with each other.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

need_hosts
cat >app.c <<'END'
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
char everywhere[4 << 20], per_host[1 << 20], *heap;
int main(int argc, char **argv) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    memset(everywhere, 1, sizeof everywhere);
    memset(per_host, 1 + (rank >= 3), sizeof per_host);
    heap = memset(malloc(2 << 20), 1, 2 << 20); // heap
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc > 1 && rank == 4)
        abort();
    return MPI_Finalize();
}
END
hlscc --profile app.c -o app

"$TESTS/two-nodes" --shell hlsprof record --share --cache-size 1M --latency \
    --counters sde:::HLS::COLLECTIVE_BYTES,sde:::HLS::WAIT_TIME -- hlsrun --host nodeA:3,nodeB:2 ./app
expect_equal 'nodeA:0:3:1 nodeB:3:2:1' "$(query 'SELECT host, first_rank, ranks, complete FROM nodes')"
expect_equal "everywhere:$((3 * 4 << 20)) app.c:$(line_of heap app.c):$((3 * 2 << 20))" \
    "$(query 'SELECT name, saved FROM sharing JOIN objects ON id = object ORDER BY saved DESC')"
expect_near 2 $((5 * 4 * 16384)) "$(misses_of everywhere)" misses
expect_equal '0:2 3:2' "$(query 'SELECT node, count(DISTINCT counter) FROM readings GROUP BY node')"
hlsprof report run.db >text
expect_match '^5 ranks on 2 nodes' text

expect_status 134 "$TESTS/two-nodes" --shell \
    hlsprof record -- hlsrun --host nodeA:3,nodeB:2 ./app crash
expect_match 'a partial run to run.db.partial' err
hlsprof report run.db.partial >text
expect_match '^everywhere: saves' text
expect_equal 'run.db run.db.partial' "$(echo run.db*)"

# Only the first node is told of the recording.
# shellcheck disable=SC2016 # The node's shell expands it.
echo '[ "$OMPI_COMM_WORLD_RANK" = 0 ] || unset HLSRUN_RECORD; exec hlsrun -n 2 ./app' >start
expect_status 0 hlsprof record -o half.db -- "$TESTS/two-nodes" -n 2 sh start
expect_match 'only 1 of the 2 ranks left data.*-x HLSRUN_RECORD' err
expect_match 'a partial run' err
