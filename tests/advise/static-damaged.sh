#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Damaged records are refused or harmless, and a program of countless call paths ends.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

hlscc --analyze -I"$SOURCE" -c "$SOURCE/apps/mesh.c"
objcopy --dump-section .hls.analysis=records mesh.o

# advise_with RECORDS
advise_with() {
    objcopy --update-section ".hls.analysis=$1" mesh.o damaged.o
    hlsprof advise --static damaged.o --memory memories.csv
}
sed '1s/1$/2/' records >changed
expect_error 'damaged.o was analysed by another version' advise_with changed
sed '0,/^X .*/s//X 1 9 0 0 0 0 0 0/' records >changed
expect_error 'the analysis in damaged.o is damaged' advise_with changed
for ((seed = 0; seed < 30; seed++)); do
    awk -v seed="$seed" 'BEGIN { srand(seed) }
        NR > 1 && rand() < 0.05 { sub(/ [0-9]+/, " " int(rand() * 40)) }
        rand() > 0.002 * seed' records >changed
    advise_with changed >out 2>err || (($? == 1)) || fail "seed $seed: $(cat err)"
done

{
    echo 'double data[1 << 18]; void f0(double *p) { for (int i = 0; i < 9; i++) p[i] = 0; }'
    for ((level = 1; level <= 40; level++)); do
        echo "void f$level(double *p) { f$((level - 1))(p); f$((level - 1))(p + 1); }"
    done
    echo 'int main(void) { f40(data); }'
} >main.c
hlscc --analyze main.c -o app
advise --static app --memory memories.csv
expect_match 'too intricate' err
expect_placed 'data @ high_bw'
