#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Constructors and destructors may write, and the standard library's writes go by the caller's line.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

cat >program.c <<'EOF'
#include <algorithm>
#include <vector>
struct table {
    std::vector<int> values = std::vector<int>(1000);
    volatile bool alive = true;
    ~table() { alive = false; }
};
static table shared;
#pragma hls node(shared)
int main(int argc, char **) {
#pragma hls single(shared)
    shared.values.push_back(1);
    std::fill_n(shared.values.begin(), 9, argc); // rank 0 wrote to a heap block of 'shared'
}
EOF
hlscxx -O2 -g -x c++ program.c -o program
expect_status 1 hlsrun -n 1 --check ./program
expect_findings
