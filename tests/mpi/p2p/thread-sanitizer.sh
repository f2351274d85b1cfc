#!/usr/bin/env bash
# The seeded message and one-sided tests are free of data races.
source "$TESTS/lib.sh"

for test in p2p/random-order p2p/thread-multiple rma/locks; do
    mpicc.openmpi -O1 -g -fsanitize=thread -I"$SOURCE" "$TESTS/mpi/$test.c" -o program
    for ranks in 2 3; do
        expect_status 0 "$BUILD/tsan/bin/hlsrun" -n "$ranks" ./program
        expect_no_match ThreadSanitizer err
    done
done
mpicc.openmpi -O1 -g -fsanitize=thread -I"$SOURCE" "$TESTS/mpi/p2p/dialogue.c" -o program
expect_status 0 "$BUILD/tsan/bin/hlsrun" -n 2 ./program
expect_no_match ThreadSanitizer err
