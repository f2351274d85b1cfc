#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The examples of the porting guide build without a warning, and fill their tables.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

{
    printf '#include <%s.h>\n' assert mpi stdio stdlib
    echo 'enum { N = 1000 }; static double compute(int i) { return i + 0.5; }'
    awk '/^```$/ { inside = 0 } inside; /^```c$/ { inside = 1 }' "$SOURCE/docs/porting.md"
    cat <<'END'
int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    set_up(), make_grid(N), load("values"), tabulate(rank, 4), set_up_with_window();
    assert(table[N - 1] == N - 0.5 && forces[N - 1] == N - 0.5 && window_table[N - 1] == N - 0.5);
    assert(grid[N - 1] == 0 && value_count == 3);
    assemble(rank, 4), assemble(rank, 4);
    assert(density[N - 1] == N - 0.5);
    free_grid();
    return MPI_Finalize();
}
END
} >examples.c
head -c 12 /dev/zero >values
hlscc -O2 -Wall -Wextra -Werror examples.c -o examples
hlsrun -n 4 ./examples
