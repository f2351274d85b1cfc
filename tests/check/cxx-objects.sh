#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Constructors and destructors may write, and the standard library's writes go by the caller's line.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

cat >program.c <<'EOF'
#include <algorithm>
#include <map>
#include <unistd.h>
#include <vector>
struct table {
    std::vector<int> values = std::vector<int>(1000);
    volatile bool alive = true;
    ~table() { alive = false; }
};
static table shared;
static std::map<int, int> index_of;
static std::vector<int> first, second;
#pragma hls node(shared, index_of, first, second)
int main(int argc, char **) {
#pragma hls single(shared)
    shared.values.push_back(1);
    std::fill_n(shared.values.begin(), 9, argc); // rank 0 wrote to a heap block of 'shared'
    if (chdir("/") != 0)
        return 2;
    index_of[argc]; // rank 0 wrote to 'index_of'
    first.push_back(argc); // rank 0 wrote to 'first'
    second.push_back(argc); // rank 0 wrote to 'second'
}
EOF
for flags in -O0 -O2; do
    hlscxx "$flags" -g -x c++ program.c -o program
    expect_status 1 hlsrun -n 1 --check ./program
    expect_findings
done
