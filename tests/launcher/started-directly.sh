#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A program built with hlscc and started without hlsrun is a job of one rank.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >alone.c <<'END'
#include <mpi.h>
#include <stdio.h>
static int value = 5;
#pragma hls node(value)
int main(int argc, char **argv) {
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    printf("%d %d %s %s %c\n", size, value, argv[0], argv[1], getchar());
    MPI_Finalize();
    return 3;
}
END
for kind in -pie -no-pie; do
    hlscc $kind alone.c -o alone
    PATH=$PWD:$PATH expect_status 3 alone '-n 2' <<<x
    expect_equal '1 5 alone -n 2 x' "$(cat out)"
    [[ $kind == -no-pie ]] || expect_no_output cat err # Open MPI may warn of missing networks.
done

# A preloaded library brings libhls into other programs, and into hlsrun.
printf 'int table[9];\n#pragma hls node(table)\n' >tables.c
hlscc -shared -fPIC tables.c -o tables.so
for shell in sh bash; do
    expect_status 5 timeout 20 env LD_PRELOAD="$PWD/tables.so" $shell -c 'exit 5'
done

# As a configure script would.
hlscc -no-pie -Wl,--as-needed -x c - -o without-mpi <<<'int main(void) { return 4; }'
expect_status 4 ./without-mpi
