#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A size that the table cannot hold is refused once, however many ranks there are.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

hlscc "$SOURCE/apps/eos.c" -o eos -lm
for size in 0 129 8M ''; do
    expect_status 2 hlsrun -n 3 ./eos "$size"
    expect_equal 1 "$(grep -c "TABLE_MIB is '$size'; give a number from 1 to 128" err)"
done
