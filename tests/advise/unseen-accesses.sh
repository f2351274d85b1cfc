#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Data that only code without --profile uses would look cold, so such a run gives no advice.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

cat >app.c <<'C'
#include <stdlib.h>
#include <string.h>
void sweep(char *bytes, size_t size);
char *hot, *cold;
int main(int argc, char **argv) {
    size_t size = atoi(argv[1]) << 20;
    hot = malloc(size);
    cold = malloc(8 << 20);
    memset(cold, 1, 8 << 20);
    sweep(hot, size);
    for (int i = 0; i < 4096; i++)
        cold[i]++;
}
C
echo 'void sweep(volatile char *b, long n) { for (long i = 0; i < 4 * n; i += 64) b[i % n]++; }' >sweep.c
gcc -c sweep.c
hlscc -g -fno-builtin app.c sweep.o -o plain
hlscc -g --profile app.c sweep.o -o mixed
hlscc -g --profile app.c sweep.c -o profiled
printf '%s\n' high_bw,1,1,9M default,4,4,1G >memories.csv
run() {
    expect_status 0 hlsprof record --cache-size 1M -- hlsrun -n 1 "$@"
}

run ./plain 8
expect_error "saw none of the program's own accesses.*--profile" hlsprof advise run.db -o app.place
run ./mixed 8
expect_error 'no access to 50% of the data.*app.c:7; .*--profile' hlsprof advise run.db -o app.place
[[ ! -e app.place ]] || fail "a refusal left a placement"
run ./mixed 2
advise run.db --memory memories.csv
expect_match 'no access to 20% of the data.*counts as cold' err
run ./profiled 8
advise run.db --memory memories.csv
expect_match '^app.c:7 @ high_bw' app.place
expect_no_output cat err
