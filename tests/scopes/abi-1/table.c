// SPDX-License-Identifier: GPL-3.0-or-later
// The source of table.s, which uses each function that C code of ABI 1 may call.
int table[4] = {1, 2, 3, 4}, runs, *last = &table[3];
#pragma hls node(table, runs, last)

int update_table(int (**callback)(void)) {
#pragma hls single(table)
    table[0] += (*callback)();
#pragma hls single(runs) nowait
    runs++;
#pragma hls barrier(runs)
    return 100 * table[0] + 10 * *last + runs;
}
