#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Globals of linked and dlopened libraries are private, with every linker.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

mkdir lib
cat >counter.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int counter = 10;
int *pointer = &counter;
__thread int *thread_pointer = &counter;
static int chosen(void) { return counter; }
static void *choose(void) { return chosen; }
int read_counter(void) __attribute__((ifunc("choose")));
int *through_tls(void) { return thread_pointer; }
__attribute__((constructor)) static void begin(void) { counter += atoi(getenv("OMPI_COMM_WORLD_RANK")); }
__attribute__((destructor)) static void end(void) { printf("end %d\n", counter); }
END
cat >plugin.c <<'END'
#include <stdlib.h>
extern int counter;
int calls;
int call(void) { return 100 * ++calls + counter; }
int draw(void) { return rand(); }
__attribute__((constructor)) static void begin(void) { calls++; }
END
cat >statements <<'END'
    extern int counter, *pointer, read_counter(void), *through_tls(void);
    assert(pointer == &counter && through_tls() == &counter && read_counter() == 10 + rank);
    assert(dlsym(RTLD_DEFAULT, "counter") == &counter && dlsym(RTLD_NEXT, "rand") == rand);
    if (rank == 0)
        assert(dlopen("libplugin.so", RTLD_LAZY));
    MPI_Barrier(MPI_COMM_WORLD);
    assert(!dlopen("libplugin.so", RTLD_LAZY | RTLD_NOLOAD) == (rank > 0));
    assert(!dlopen("libabsent.so", RTLD_NOW) && strstr(dlerror(), "libabsent.so"));
    assert(!dlopen("libbroken.so", RTLD_NOW) && strstr(dlerror(), "counterfeit"));
    void *plugin = dlopen("$ORIGIN/lib/libplugin.so", RTLD_NOW);
    int (*call)(void) = dlsym(plugin, "call"), (*draw)(void) = dlsym(plugin, "draw");
    assert(!dlerror() && call() == 210 + rank && call() == 310 + rank && draw() == 1804289383);
    assert(!dlsym(plugin, "absent") && strstr(dlerror(), "absent"));
    Dl_info info;
    assert(dladdr(call, &info) && info.dli_saddr == call && strstr(info.dli_fname, "libplugin.so"));
    char path[4096] = "";
    assert(readlink("/proc/self/exe", path, sizeof path) > 0 && !strcmp(basename(path), "user"));
    assert(dlclose(plugin) == 0);
END
echo 'extern int counterfeit; int get(void) { return counterfeit; }' >broken.c
gcc -shared -fPIC broken.c -o lib/libbroken.so

packed=-Wl,-z,pack-relative-relocs
grep -qa GLIBC_ABI_DT_RELR "$(gcc -print-file-name=libc.so.6)" || packed=-O2
for flags in $(linkers | sed 's/^/-fuse-ld=/') "$packed" \
    -Wl,-z,now,-z,max-page-size=65536 -mtls-dialect=gnu2 -ftls-model=initial-exec -fno-plt; do
    gcc -shared -fPIC "$flags" counter.c -o lib/libcounter.so
    gcc -shared -fPIC "$flags" plugin.c -o lib/libplugin.so
    build_main user "$flags" -Llib -lcounter "-Wl,-rpath,\$ORIGIN/lib" <statements
    expect_status 0 hlsrun -n 3 ./user
    expect_equal 'end 10,end 11,end 12' "$(sort out | paste -sd,)"
done
