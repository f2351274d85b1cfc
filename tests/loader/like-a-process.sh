#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Libraries are named, bound, protected and closed as under mpirun.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

library() {
    gcc -w -include stdio.h -include stdlib.h -shared -fPIC -Wl,-z,lazy,-z,relro -x c - -x none \
        -o "lib$1.so" -L. "${@:2}"
}

expect_as_under_mpirun() {
    openmpi_run -n 2 "$@" | sort >expected
    hlsrun -n 2 "$@" | sort >actual
    expect_match . expected
    diff expected actual
}

export LD_LIBRARY_PATH=$PWD
library crypto <<<'static int kept; int keep(int value) { return kept += value; }
    int absent(void); void never(void) { absent(); }'
cp libcrypto.so libutil.so
library base <<<'int base; __attribute__((destructor)) static void end(void) { puts("base ends"); }'
library late <<<'int absent(void) { return puts("bound late"); }'
library plugin -lbase <<'END'
extern int base;
int data = 1, zeros[9999];
__thread int own = 1, own_zero;
static void leave(void) { printf("handler %d\n", data); }
__attribute__((constructor)) static void begin(void) { atexit(leave); }
void call(void) { printf("%d %d %d %d %d\n", ++data, ++zeros[9998], ++own, ++own_zero, ++base); }
END

build_main user ./libcrypto.so -Wl,--allow-shlib-undefined,-z,relro <<'END'
    int keep(int value);
    void never(void);
    void call(void *library) { ((void (*)(void))dlsym(library, "call"))(); }
    void show(const void *address) {
        char rights[5], line[999];
        unsigned long start, end;
        for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
            if (sscanf(line, "%lx-%lx %4s", &start, &end, rights) && (unsigned long)address - start < end - start)
                puts(rights);
    }
    static int (*const relocated)(int) = keep;
    if (argc > 1)
        never();
    show("constant"), show(&relocated), show(keep);

    assert(!dlopen("./libutil.so", RTLD_NOW) && strstr(dlerror(), "absent"));
    int (*keep_too)(int) = dlsym(dlopen("./libutil.so", RTLD_LAZY), "keep");
    keep(rank + 1), keep_too(rank + 3);
    MPI_Barrier(MPI_COMM_WORLD);
    printf("%d keeps %d and %d\n", rank, keep(0), keep_too(0));
    assert(dlopen("liblate.so", RTLD_LAZY | RTLD_GLOBAL));
    never();

    for (int round = 0; round <= rank + 1; round++) {
        void *first = dlopen("libplugin.so", RTLD_NOW), *second = dlopen("libplugin.so", RTLD_NOW);
        call(first), dlclose(first), call(second), dlclose(second);
        assert(!dlopen("libplugin.so", RTLD_NOW | RTLD_NOLOAD));
    }
    dlclose(dlopen("libplugin.so", RTLD_NOW | RTLD_NODELETE));
    call(dlopen("libplugin.so", RTLD_NOW | RTLD_NOLOAD));
END
expect_as_under_mpirun ./user
expect_status 127 hlsrun -n 2 ./user undefined
expect_match '^hlsrun: rank . called absent .*, which no library defines' err
