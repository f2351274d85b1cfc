#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The seeded tests of regions and collectives are free of data races, and a real race is reported.
# shellcheck source=helpers.bash
source "$TESTS/scopes/helpers.bash"

readonly launch=("$BUILD/tsan/bin/hlsrun" --topology 'package:2 l3:1 numa:2 core:3 pu:1')

# stress TEST [ARGUMENT...]: with 9 ranks, teams meet in a tree.
stress() {
    hlscc -O1 -g -fsanitize=thread -I"$SOURCE" "$TESTS/$1.c" -o program
    for ranks in 2 9; do
        expect_status 0 "${launch[@]}" ${OPTION:+"$OPTION"} -n "$ranks" ./program "${@:2}"
        expect_no_match ThreadSanitizer err
    done
}
stress scopes/regions
stress mpi/collectives/random-sequences 200
# It writes outside single, which is reported as without the sanitizer.
OPTION=--no-check stress mpi/collectives/hls-buffers 90
! checks_work_under_thread_sanitizer ||
    expect_error "wrote to .* outside 'single' at hls-buffers.c" "${launch[@]}" -n 9 ./program
expect_status 0 "${launch[@]}" --no-check -n 2 --auto-place high_bw:0 --report ./program 10

# Relaxed atomics fix the order of the accesses without hiding the race. In the broadcast, one of
# the two accesses is the library's.
build_cases racy -g -fsanitize=thread <<'C'
#define PASS __atomic_add_fetch(&wide[100], 1, __ATOMIC_RELAXED)
#define AWAIT(count) while (__atomic_load_n(&wide[100], __ATOMIC_RELAXED) < count) usleep(100)
    PASS;
    AWAIT(3);
    if (rank > 0)
        AWAIT(4);
    MPI_Request request = MPI_REQUEST_NULL;
    CASE("single") {
#pragma hls single(wide) nowait
        wide[0] = 1;
        own[0] = wide[0];
    }
    CASE("broadcast") {
        MPI_Ibcast(own, 5000, MPI_INT, 0, WORLD, &request);
        own[4000] = 1;
    }
    PASS;
    AWAIT(6);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
C
for race in single broadcast; do
    expect_status 66 "${launch[@]}" --no-check -n 3 ./racy "$race"
    expect_match 'ThreadSanitizer: data race' err
done
