#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# gdb shows the source, and each rank's own globals.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >debugged.c <<'END'
#include <mpi.h>
int mine;
void checkpoint(void) {
    MPI_Barrier(MPI_COMM_WORLD);
}
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &mine);
    mine += 100;
    checkpoint();
    return MPI_Finalize();
}
END
mpicc.openmpi -g debugged.c -o debugged
gdb -q -batch -ex run /bin/true 2>&1 | grep -q 'exited normally' || skip 'ptrace is forbidden here'
hlsrun -n 2 --gdb ./debugged >out 2>&1 <<'END'
break checkpoint
run
print mine
continue
print mine
continue
END
for rank in 0 1; do
    expect_match "\"rank $rank\" hit Breakpoint .*checkpoint \(\) at debugged.c:4" out
    expect_match "= 10$rank\$" out
done
expect_match 'exited normally' out
