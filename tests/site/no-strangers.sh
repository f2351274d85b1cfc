#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Neither another job nor another user gets into a job's meeting, and neither keeps it from running.
# shellcheck source=helpers.bash
source "$TESTS/site/helpers.bash"

cat >count.c <<'END'
#include <stdio.h>
_Atomic int sharers;
#pragma hls node(sharers) concurrent
int main(void) {
    sharers++;
#pragma hls barrier(sharers)
    printf("%d\n", sharers);
}
END
hlscc count.c -o count
gcc -D_GNU_SOURCE -DHLS_VERSION="\"$(hlsrun --version | sed 's/.* //')\"" -I"$SOURCE" \
    -I "$SOURCE"/runtime/arch/*/ "$TESTS/site/visitor.c" \
    "$SOURCE"/runtime/share/{packet,command/identity}.c -o visitor

# The test is the launcher, so these variables name its own job and no other.
export PMIX_NAMESPACE=$PWD OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_LOCAL_SIZE=2
rank() {
    PMIX_RANK=$1 OMPI_COMM_WORLD_LOCAL_RANK=$1 ./count
}

# The visitor does get in where nothing is wrong with it.
rank 0 >first &
expect_equal answered "$(./visitor rank)"
wait $!

rank 0 >first 2>complaints &
expect_equal refused "$(./visitor other-job)"
((EUID != 0)) || expect_equal refused "$(./visitor other-user)"
expect_counts 2 rank 1
wait $!
expect_equal 2 "$(cat first complaints)"

((EUID == 0)) || exit 0
coproc ./visitor other-host
read -r word <&"${COPROC[0]}"
expect_equal listening "$word"
export HLS_CHECK=0 # Ranks that are apart would stop, as each has a part of the count.
expect_counts 1 rank 0
expect_match 'keep their own copies of HLS data, as another user holds the address' err
expect_counts 1 rank 1
expect_no_output cat err
