#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A program with pragmas whose ranks become processes is one job, and shares.
# shellcheck source=processes.bash
source "$TESTS/launcher/processes.bash"

hlscc world.c -o shared
script wrapper 'exec ./shared'

expect_status 0 hlsrun -n 2 --report ./wrapper
expect_match '^ *table +node +400 B +0 B +1 +default +400 B' err
hlscc -fno-pie -no-pie world.c -o fixed
expect_status 0 hlsrun -n 2 --report ./fixed
expect_match '^hlsrun: ./fixed is not position-independent' err
expect_match '^ *table +node +400 B +0 B +1 +default +400 B' err
! mpirun_takes_several_programs ||
    runs '0/3:0 1/3:1 2/3:1' 'the job has several programs' -n 1 ./shared : -n 2 ./shared
expect_error '--placement needs ranks that are threads' hlsrun --placement /dev/null --xml ./shared

# As Debian's Python does, this loads MPI and then a library with pragmas. Before 2.32, glibc has no room.
[[ $(printf 'glibc 2.32\n%s\n' "$(getconf GNU_LIBC_VERSION)" | sort -V) == 'glibc 2.32'* ]] || exit 0
cat >interpreter.c <<'END'
#include <dlfcn.h>
#include <stdlib.h>
void *volatile allocator;
int main(int argc, char **argv) {
    allocator = malloc;
    dlopen("libmpi.so.40", RTLD_NOW | RTLD_GLOBAL);
    return ((int (*)(int, char **))dlsym(dlopen("./module.so", RTLD_NOW), "run"))(argc, argv);
}
END
gcc -fno-pie -no-pie interpreter.c -o interpreter -ldl \
    -Wl,-rpath,"$(dirname "$(open_mpi_library libmpi.so.40)")"
hlscc -shared -fPIC -Dmain=run world.c -o module.so
expect_status 0 hlsrun -n 2 ./interpreter
expect_equal '0/2:0 1/2:0' "$(sort out | xargs)"
expect_match '^hlsrun: ranks keep their own copies of HLS data, as dlopen .* LD_PRELOAD$' err
expect_equal 2 "$(wc -l <err)"
expect_status 0 hlsrun -n 2 --report -x LD_PRELOAD="$PWD/module.so" ./interpreter
expect_match '^ *table +node +400 B +0 B +1 +default +400 B' err

# The library with the pragmas calls no MPI, and the interpreter reduces into its data.
cat >tables.c <<'END'
static int sums[100000];
#pragma hls node(sums)
int *find_sums(void) { return sums; }
END
cat >reduce.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
int *find_sums(void);
int run(int argc, char **argv) {
    static int ones[100000];
    int right = 0;
    MPI_Init(&argc, &argv);
    for (int i = 0; i < 100000; i++)
        ones[i] = 1;
    MPI_Allreduce(ones, find_sums(), 100000, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < 100000; i++)
        right += find_sums()[i] == 3;
    printf("%d\n", right);
    MPI_Finalize();
    return system("exit 0") != 0; // The shell gets the preload too.
}
END
hlscc -shared -fPIC -Wl,--as-needed tables.c -o tables.so
mpicc.openmpi -shared -fPIC reduce.c -o module.so
expect_status 0 hlsrun -n 3 --timeout 30 -x LD_PRELOAD="$PWD/tables.so" ./interpreter
expect_equal '100000 100000 100000' "$(xargs <out)"

# Linked otherwise, it does not tell which MPI will come.
hlscc -fPIC -c tables.c
readonly LINK_HLS=(-L"$BUILD/lib" "-Wl,-rpath,$BUILD/lib" -lhls "$BUILD/lib/hls/libhls_stub.a")
gcc -shared tables.o -o tables.so "${LINK_HLS[@]}"
expect_status 0 hlsrun -n 3 -x LD_PRELOAD="$PWD/tables.so" ./interpreter
expect_equal '100000 100000 100000' "$(xargs <out)"
expect_match '^hlsrun: ranks keep their own copies .* not linked with the MPI' err
gcc -rdynamic interpreter.c tables.o -o host -ldl "${LINK_HLS[@]}" \
    -Wl,-rpath,"$(dirname "$(open_mpi_library libmpi.so.40)")"
expect_error 'host has loaded MPI after its start' hlsrun --processes -n 2 ./host
