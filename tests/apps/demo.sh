#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The demo shows less memory with either way to share, and fails if the runs disagree.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

mkdir -p apps/hls apps/openmpi
ln -s "$BUILD/bin" bin
gcc -O2 -D_GNU_SOURCE "$SOURCE/apps/bench/peak.c" -o apps/peak
mpicc.openmpi -O2 "$SOURCE/apps/eos.c" -o apps/openmpi/eos -lm
hlscc -O2 "$SOURCE/apps/eos.c" -o apps/hls/eos -lm
# A peak includes the node's shared memory, which other jobs can change meanwhile.
for ((attempt = 1; ; attempt++)); do
    expect_status 0 "$SOURCE/apps/demo" . 128 5
    matches '^automatic .* [2-8]\.[0-9]x$' out && matches '^pragmas .* [6-9]\.[0-9]x$' out && break
    ((attempt < 5)) || fail "the peaks are not as expected: $(cat out)"
done

sed 's/return 0\.4 \*/return 0.41 */' "$SOURCE/apps/eos.c" >other-gas.c
hlscc -O2 -I"$SOURCE/apps" other-gas.c -o apps/hls/eos -lm
expect_error 'the checksums differ' "$SOURCE/apps/demo" . 1 5
