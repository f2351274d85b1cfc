#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The warnings about private data name real faults, and spare the idioms that resemble them.
# shellcheck source=helpers.bash
source "$TESTS/plugin/helpers.bash"

expect_diagnostics private.c -O2 -fopenmp <<'END'
int table[9], *pointer, size, unread;
const char *text = "constant";
int *stray = table;
#pragma hls node(table, pointer, text, stray)
void broadcast(int *);
int local(void) {
    int count = 0, parts[2] = {0, 0};
#pragma hls single(table)
    {
        count = 9; // warning: 'count' is assigned inside 'single'
        parts[1] = 9; // warning: 'parts' is assigned inside 'single'
    }
    return count + parts[1];
}
void global(void) {
#pragma hls single(table) nowait
    {
        size++; // warning: 'size' is assigned inside 'single'
        unread = 1;
        pointer = &unread; // warning: HLS variable 'pointer' gets the address of 'unread'
    }
}
int reader(void) { return size; }
int next_round(int rounds) {
    int sum = 0, last = 0;
    while (rounds--) {
        sum += last;
#pragma hls single(table)
        last = rounds; // warning: 'last' is assigned
    }
    return sum;
}
int harmless(int rounds, int *out) {
    int index, sent, sum = 0;
    while (rounds--) {
#pragma hls single(table)
        {
            int inner = 0;
            for (index = 0; index < 9; index++) table[index] = inner++;
#pragma omp parallel for
            for (index = 0; index < 9; index++) table[index] += rounds;
            sent = *out = 1;
            pointer = table;
        }
        broadcast(&sent);
        for (index = 0; index < 9; index++) sum += table[index] + sent;
    }
    return sum;
}
END
expect_match '^private.c:13:[0-9]+: note: the other ranks read its old value here' err

for file in input.c input.cc; do
    expect_diagnostics "$file" -O2 -D_FORTIFY_SOURCE=2 <<'END'
#include <stdio.h>
int table[9], shared;
#pragma hls node(table, shared)
int load(FILE *file, int status) {
    int rows = 0, columns = 0, scratch;
    char text[] = "1";
#pragma hls single(table)
    table[0] = fscanf(file, "%d %d %d", &rows, &shared, &scratch) + // warning: 'rows' is assigned
               fread(&columns, sizeof columns, 1, file) + // warning: 'columns' is assigned
               sscanf(text, "%d", table) + fwrite(&status, sizeof status, 1, file);
    return rows * columns + shared + status + text[0];
}
END
done
expect_diagnostics stream.cc <<'END'
#include <istream>
int table;
#pragma hls node(table)
int load(std::istream &file) {
    int rows = 0;
#pragma hls single(table)
    file >> table >> rows; // warning: 'rows' is assigned
    return rows;
}
END
hlscc -Werror -fplugin-arg-hls-no-warn-private -c private.c
expect_error "unknown argument 'loud'" hlscc -fplugin-arg-hls-loud -c private.c
