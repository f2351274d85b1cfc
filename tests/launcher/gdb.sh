#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# gdb shows the source, and each rank's own globals.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >debugged.c <<'END'
#include <mpi.h>
int mine;
void checkpoint(int value);
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &mine);
    mine += 100;
    checkpoint(mine + 100);
    return MPI_Finalize();
}
END
printf 'int kept;\nvoid checkpoint(int value) {\n    kept = value;\n}\n' >library.c
gcc -g -shared -fPIC library.c -o liblibrary.so
mpicc.openmpi -g debugged.c "$PWD/liblibrary.so" -o debugged
need_gdb
hlsrun -n 2 --gdb ./debugged >out 2>&1 <<'END'
break library.c:4
run
printf "%d %d\n", kept, mine
continue
printf "%d %d\n", kept, mine
continue
END
for rank in 0 1; do
    expect_match "\"rank $rank\" hit Breakpoint .*checkpoint \(value=20$rank\) at library.c:4" out
    expect_match " 20$rank 10$rank\$" out
done
expect_match 'exited normally' out
