#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Ranks that open different libraries never get each other's.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

for rank in 0 1; do
    mkdir "$rank"
    echo "int which(void) { return $rank; } int only$rank;" >kernel.c
    gcc -shared -fPIC kernel.c -o "$rank/libkernel.so"
done
echo 'int which(void); int ask(void) { return which(); }' >user.c
gcc -shared -fPIC user.c -o libuser.so

build_main opener <<'END'
    assert(chdir(rank ? "1" : "0") == 0);
    void *kernel;
    for (int turn = 0; turn < size; turn++) {
        if (turn == rank)
            kernel = dlopen("./libkernel.so", RTLD_NOW | RTLD_GLOBAL);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    assert(((int (*)(void))dlsym(kernel, "which"))() == rank);
    assert(((int (*)(void))dlsym(RTLD_DEFAULT, "which"))() == rank);
    assert(!dlsym(RTLD_DEFAULT, rank ? "only0" : "only1") && dlerror());
    if (argv[1][0] == 'b')
        dlopen("../libuser.so", RTLD_NOW);
    if (argv[1][0] == 'r' && rank == 1 && dlclose(kernel) == 0)
        assert(rename("../libuser.so", "libkernel.so") == 0 && dlopen("./libkernel.so", RTLD_NOW));
END
hlsrun -n 2 ./opener plain
expect_error 'rank 1 opened .*libuser.so, which is bound to .*0/libkernel.so' hlsrun -n 2 ./opener bound
expect_error 'rank 1 opened .*libkernel.so, which has changed' hlsrun -n 2 ./opener rebuilt
