#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A single that changes private state in C++ is stopped, and one that only seems to is not.
# shellcheck source=helpers.bash
source "$TESTS/private/helpers.bash"

echo 1 2 3 >numbers
hlscxx -std=gnu++17 -O1 -Wall -Werror -fchecking "$programs/mistakes.cc" -o mistakes
expect_stops ./mistakes "$programs/mistakes.cc"
for checks in '' --check; do
    hlsrun -n 3 $checks ./mistakes 0
done
