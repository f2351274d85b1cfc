#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each score is what the formula gives with the default weights.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

cat >main.c <<'C'
#define N (1 << 18)
double alone[N], written[N], strided[N], gathered[N], sometimes[N], nested[N], outer[N];
double left[N], right[N], near[N], far[N], unused[N], small[1000], scalar;
const double constant[N] = {1};
int main(int argc, char **argv) {
    double sum = 0;
    for (int i = 0; i < N; i++) sum += alone[i] + scalar + constant[i];
    for (int i = 0; i < N; i++) written[i] = 1;
    for (int i = 0; i < N / 8; i++) sum += strided[8 * i];
    for (int i = 0; i < N; i++) sum += gathered[i * i % N];
    for (int i = 0; i < N; i++) if (argc > 1) sum += sometimes[i];
    for (int i = 0; i < 9; i++) for (int j = 0; j < N; j++) sum += nested[j];
    for (int i = 0; i < N; i++) for (int j = 0; j < 9; j++) sum += outer[i];
    for (int i = 0; i < N; i++) sum += left[i] * right[i];
    for (int i = 0; i < N; i++) { sum += near[i]; far[i] = 2; }
    for (int i = 0; i < 9; i++) for (int j = 0; j < 1000; j++) sum += small[j];
    return sum > 0;
}
C
hlscc --analyze main.c -o app
advise --static app --memory memories.csv
expect_score nested 1 1600 2 1/0/0 0/0/0
expect_score alone 2 160 1 1/0/0 0/0/0
expect_score outer 2 160 1 1/0/0 0/0/0
expect_score written 2 128 1 0/0/0 1/0/0
expect_score sometimes 2 80 1 1/0/0 0/0/0
expect_score left 2 176 1 1/0/0 0/0/0
expect_score far 2 144 1 0/0/0 1/0/0
expect_score strided 3 30 1 0/1/0 0/0/0
expect_score gathered 3 20 1 0/0/1 0/0/0
expect_score small cached 1600 2 1/0/0 0/0/0
expect_match 'closest to right \(176\)' out
expect_no_match 'scalar|constant' out
expect_no_match unused app.place

# The advice follows the source, however it is built.
mv out expected
for flags in -O3 '-O2 -flto -Wl,--gc-sections -s'; do
    # shellcheck disable=SC2086
    hlscc --analyze $flags main.c -o app
    advise --static app --memory memories.csv
    diff expected out
done

# Two ranks need twice the room.
printf '%s\n' high_bw,1,1,6M default,4,4,1G >memories.csv
advise --static app --memory memories.csv
expect_placed {nested,left,right}' @ high_bw'
advise --static app --memory memories.csv -n 2
expect_placed {nested,small}' @ high_bw'
