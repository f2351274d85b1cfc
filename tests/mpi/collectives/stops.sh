#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Collectives that cannot give what separate copies would, or that do not match, stop the job.
# shellcheck source=../../scopes/helpers.bash
source "$TESTS/scopes/helpers.bash"

build_cases cases <<'C'
    MPI_Comm pair;
    MPI_Comm_split(WORLD, rank % 2, 0, &pair);
    CASE("scatter") MPI_Scatter(own, 1, MPI_INT, wide, 1, MPI_INT, 0, WORLD);
    CASE("alltoall") MPI_Alltoall(own, 1000, MPI_INT, narrow, 1000, MPI_INT, WORLD);
    CASE("scan") MPI_Scan(own, wide, 1, MPI_INT, MPI_SUM, WORLD);
    CASE("exscan") MPI_Exscan(own, wide, 5000, MPI_INT, MPI_SUM, WORLD);
    CASE("reduce-scatter") MPI_Reduce_scatter_block(own, narrow, 2, MPI_INT, MPI_SUM, WORLD);
    CASE("part") MPI_Allreduce(MPI_IN_PLACE, wide, 1, MPI_INT, MPI_SUM, pair);
    CASE("part-to-root")
        MPI_Reduce(rank < 2 ? MPI_IN_PLACE : narrow, narrow, 1, MPI_INT, MPI_SUM, 0, pair);
    CASE("other-call") rank ? MPI_Barrier(WORLD) : MPI_Allreduce(&rank, own, 1, MPI_INT, MPI_SUM, WORLD);
    CASE("other-movement")
        rank ? MPI_Bcast(own, 1, MPI_INT, 0, WORLD) : MPI_Scatter(own, 1, MPI_INT, &rank, 1, MPI_INT, 0, WORLD);
    CASE("other-root") MPI_Bcast(own, 1, MPI_INT, (rank + 1) % 4, WORLD);
    CASE("other-count") MPI_Allreduce(MPI_IN_PLACE, own, rank ? 1 : 5000, MPI_INT, MPI_SUM, WORLD);
    CASE("other-small-count") MPI_Allreduce(MPI_IN_PLACE, own, 1 + rank, MPI_INT, MPI_SUM, WORLD);
    CASE("count-of-like-hash")
        MPI_Allreduce(MPI_IN_PLACE, own, rank ? 500 : 4593, MPI_INT, MPI_SUM, WORLD);
    CASE("count-to-root") MPI_Reduce(own, own + 2500, rank ? 252 : 1, MPI_INT, MPI_SUM, 0, WORLD);
    CASE("pair-call") rank < 2 ? MPI_Barrier(pair) : MPI_Allreduce(&rank, own, 0, MPI_INT, MPI_SUM, pair);
    CASE("pair-count") MPI_Allreduce(MPI_IN_PLACE, own, 1 + rank, MPI_INT, MPI_SUM, pair);
    CASE("pair-order") {
        rank < 2 ? MPI_Bcast(own, 1, MPI_INT, 0, pair) : MPI_Barrier(pair);
        rank < 2 ? MPI_Barrier(pair) : MPI_Bcast(own, 1, MPI_INT, 0, pair);
    }
C
same='gives ranks . and . different results, but both go to the same bytes of HLS variable'
expect_stop scatter "MPI_Scatter $same 'wide'"
expect_stop alltoall "MPI_Alltoall $same 'narrow'"
expect_stop scan "MPI_Scan $same 'wide'"
expect_stop exscan "MPI_Exscan $same 'wide'"
expect_stop reduce-scatter "MPI_Reduce_scatter_block $same 'narrow'"
expect_stop part "MPI_Allreduce in place on HLS variable 'wide' with 2 of the 4 ranks"
expect_stop part-to-root "MPI_Reduce in place on HLS variable 'narrow' with 1 of the 2 ranks"
expect_stop other-call 'is in MPI_(Barrier|Allreduce) .* where rank . is in MPI_(Allreduce|Barrier)'
expect_stop other-movement 'is in MPI_Bcast .* where rank 0 is in MPI_Scatter'
expect_stop other-root 'MPI_Bcast with another root'
expect_stop other-count 'MPI_Allreduce with another root or count'
expect_stop other-small-count 'MPI_Allreduce with another root or count'
expect_stop count-of-like-hash 'MPI_Allreduce with another root or count'
expect_stop count-to-root 'MPI_Reduce with another root or count'
expect_stop pair-call 'is in MPI_(Barrier|Allreduce) .* where rank . is in MPI_(Allreduce|Barrier)'
expect_stop pair-count 'MPI_Allreduce with another root or count'
expect_stop pair-order 'is in MPI_Barrier .* where rank . is in MPI_Bcast'
