#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A close pair stays together, though a third object scores between the two.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

cat >main.c <<'C'
#define N (1 << 18)
double first[N], between[N], partner[N];
#pragma hls node(first, between, partner)
int main(void) {
    double sum = 0;
    for (int i = 0; i < N; i++) sum += first[i] * partner[i];
    for (int i = 0; i < N; i++) sum += first[i];
    for (int i = 0; i < N; i++) sum += between[i] * between[N - 1 - i];
    return sum > 0;
}
C
hlscc --analyze main.c -o app
printf '%s\n' high_bw,1,1,4M default,4,4,1G >memories.csv
advise --static app --memory memories.csv -n 8
expect_score first 1 336 1 2/0/0 0/0/0
expect_score between 1 320 1 2/0/0 0/0/0
expect_score partner 1 176 1 1/0/0 0/0/0
expect_placed {first,partner}' @ high_bw'
