#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The gas is hottest when the two shocks meet, and even the coarsest table must cover it.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

hlscc -O2 "$SOURCE/apps/eos.c" -o eos -lm
expect_status 0 hlsrun -n 1 ./eos 1 5000
