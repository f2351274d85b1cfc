#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Whatever could only wait for ever at a single or barrier stops the job, and says why.
# shellcheck source=helpers.bash
source "$TESTS/scopes/helpers.bash"

build_cases cases -fopenmp <<'C'
#define SINGLE(variable) _Pragma(STRING(hls single(variable)))
#define NOWAIT(variable) _Pragma(STRING(hls single(variable) nowait))
#define BARRIER(variable) { _Pragma(STRING(hls barrier(variable))) }
#define STRING(text) #text
    CASE("barrier-in-single") { SINGLE(wide) BARRIER(wide) }
    CASE("other-scope") { SINGLE(wide) { SINGLE(narrow) narrow[0]++; } }
    CASE("wider-scope") { SINGLE(narrow) { SINGLE(wide) wide[0]++; } }
    CASE("barrier-in-nowait") { NOWAIT(wide) BARRIER(wide) }
    CASE("collective") { SINGLE(wide) MPI_Bcast(own, 1, MPI_INT, 0, WORLD); }
    CASE("collective-in-nowait") { NOWAIT(wide) MPI_Barrier(WORLD); BARRIER(wide) }
    CASE("split") { MPI_Comm copy; SINGLE(wide) MPI_Comm_dup(WORLD, &copy); }
    CASE("awaited-collective") {
        MPI_Request request;
        SINGLE(wide) { MPI_Ibarrier(WORLD, &request); MPI_Wait(&request, MPI_STATUS_IGNORE); }
    }
    CASE("other-kind") { if (rank == 3) BARRIER(wide) else { SINGLE(wide) wide[0]++; } }
    CASE("other-order") { if (rank == 1) BARRIER(narrow) BARRIER(wide) BARRIER(narrow) }
    CASE("exited") { MPI_Finalize(); if (rank != 2) BARRIER(wide) return 0; }
    CASE("exit-in-single") { MPI_Finalize(); SINGLE(wide) exit(0); return 0; }
    CASE("neighbors") {
        MPI_Comm ring;
        MPI_Cart_create(WORLD, 1, (int[]){4}, (int[]){1}, 0, &ring);
        SINGLE(wide) MPI_Neighbor_allgather(&rank, 1, MPI_INT, own, 1, MPI_INT, ring);
    }
    void meet(void) BARRIER(wide)
    CASE("openmp") {
#pragma omp parallel num_threads(2)
        meet();
    }
C
expect_stop barrier-in-single \
    "rank 0 reached a 'barrier' of scope node \(cases.c:5\) inside a 'single' of scope node"
expect_stop other-scope "'single' of scope socket .* inside a 'single' of scope node"
expect_stop wider-scope "'single' of scope node .* inside a 'single' of scope socket"
expect_stop barrier-in-nowait "inside a 'single nowait' .* which the other ranks skip"
expect_stop collective "rank 0 called MPI_Bcast inside 'single' \(cases.c:9\) while rank 1 waits"
expect_stop split "called MPI_Comm_dup inside 'single'"
expect_stop other-kind "is at a 'single' of scope node .* but rank 3 at a 'barrier'"
expect_stop other-order "of scope (node|socket) .* but rank . at a 'barrier' of scope"
expect_stop exited "waits at 'barrier' \(cases.c:[0-9]+\) for rank 2, which has exited"
expect_stop exit-in-single "waits at 'single' .* for rank 0, which has exited"
expect_stop openmp "reached 'barrier' .* inside an OpenMP parallel region"
ranks_are_threads || exit 0 # Nobody can see what the site's MPI waits for.
expect_stop awaited-collective "rank 0 waits in MPI_Wait .* for ranks 1-3"
expect_stop collective-in-nowait "rank . waits in MPI_Barrier"
expect_stop neighbors "ranks 1-3 wait in 'single' .* for rank 0 to finish"
