#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What the compiler can tell is an error, and the idioms that resemble it are none.
# shellcheck source=helpers.bash
source "$TESTS/private/helpers.bash"

for file in assignments.c assignments.cc; do
    expect_diagnostics "$file" -O2 -fopenmp <<'END'
int table[9], size;
#pragma hls node(table)
void broadcast(int *);
int local(void) {
    int count = 0, parts[2] = {0, 0};
#pragma hls single(table)
    {
        count = 9; // error: 'count' is private and is assigned inside 'single'.*copyprivate\(count\)
        parts[1] = 9; // error: 'parts' is private
    }
    return count + parts[1];
}
static void global(void) {
#pragma hls single(table) nowait
    size++; // error: 'size' is private
}
int reader(void) { global(); return size; }
int next_round(int rounds) {
    int sum = 0, last = 0;
    while (rounds--) {
        sum += last;
#pragma hls single(table)
        last = rounds; // error: 'last' is private
    }
    return sum;
}
int harmless(int rounds) {
    int index, sent, handed_on, sum = 0;
    while (rounds--) {
#pragma hls single(table)
        {
#pragma omp parallel for
            for (index = 0; index < 9; index++) table[index] += rounds + sum;
            sent = handed_on = 1;
        }
#pragma hls single(table)
        table[0] = handed_on;
        broadcast(&sent);
        for (index = 0; index < 9; index++) sum += table[index] + sent;
    }
    return sum;
}
END
    expect_match "^$file:11:[0-9]+: note: the other ranks read its old value here" err
done
hlscc -Werror -fplugin-arg-hls-no-warn-private -c assignments.c
expect_error "unknown argument 'loud'" hlscc -fplugin-arg-hls-loud -c assignments.c

for file in clauses.c clauses.cc; do
    expect_diagnostics "$file" <<'END'
int table, other;
#pragma hls node(table, other)
#define FILL() table = 1; other = 2
#define FILL_SAFELY() do { FILL(); } while (0)
void misuse(int n, const int fixed) {
#pragma hls single(table) nowait copyprivate(n) // error: does not go with nowait
    n = 1;
#pragma hls single(table) copyprivate(other) // error: it is an HLS variable
    n = 1;
#pragma hls single(table) copyprivate(n) local(n) // error: listed twice
    n = 1;
#pragma hls single(table) copyprivate(fixed) // error: it is constant
    n = 1;
#pragma hls single(table) local local // error: appears twice
    n = 1;
#pragma hls single(table) nowait local
    FILL_SAFELY();
#pragma hls single(table, other)
    FILL(); // error: only the first statement of this macro
}
END
done

expect_diagnostics declarations.cc <<'END'
int table;
#pragma hls node(table)
struct guard { guard(); ~guard(); };
int fill();
template <typename Number> void declare() {
#pragma hls single(table)
    Number filled = fill(); // error: would guard only this declaration
#pragma hls single(table)
    guard held; // error: would guard only this declaration
#pragma hls single(table)
    for (int i = 0; i < 2; i++) table += i;
#pragma hls single(table)
    if (int filled = fill()) table = filled;
#pragma hls single(table)
    { int filled = fill(); table = filled; }
#pragma hls single(table)
    table = (guard(), [] { int filled = fill(); return filled; }());
}
template void declare<int>();
END
