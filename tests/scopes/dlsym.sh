#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# dlsym gives the address of the rank's copy of an HLS variable, and leaves thread-local ones alone.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >table.c <<'C'
int table[2] = {1, 42};
#pragma hls node(table)
#ifdef LOCAL
__thread int local = 7;
#endif
int *address(void) { return table; }
C
build_main finder <<'C'
    void *library = dlopen("./libtable.so", RTLD_NOW);
    int *table = dlsym(library, "table"), *(*address)(void) = dlsym(library, "address");
    assert(table == address() && table[1] == 42 && !dlerror());
    int *local = dlsym(library, "local");
    assert(argc > 1 ? *local == 7 && !dlerror() : !local && dlerror());
C
ranks_are_threads || hlscc finder.c -o finder -ldl
hlscc -shared -fPIC table.c -o libtable.so
hlsrun -n 2 ./finder
hlscc -shared -fPIC -DLOCAL -Wl,--hash-style=sysv table.c -o libtable.so
hlsrun -n 2 ./finder local
