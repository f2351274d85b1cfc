#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A preloaded PMPI tool sees each rank's calls, and an allocator serves them all.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >tool.c <<'END'
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
static int barriers;
int MPI_Barrier(MPI_Comm comm) { barriers++; return PMPI_Barrier(comm); }
int MPI_Finalize(void) {
    printf("%d barriers\n", barriers);
    return ((int (*)(void))dlsym(RTLD_NEXT, "MPI_Finalize"))();
}
END
mpicc.openmpi -D_GNU_SOURCE -shared -fPIC tool.c -o libtool.so
build_main program <<'END'
    for (int i = 0; i <= rank; i++)
        MPI_Barrier(MPI_COMM_SELF);
    char *block = strdup("text");
    MPI_Bcast(&block, sizeof block, MPI_BYTE, 0, MPI_COMM_WORLD);
    if (rank == 1)
        free(block);
END
# An allocator whose thread-local storage comes from malloc is refused, as conda-forge's jemalloc is.
cat >allocator.c <<'END'
#include <stddef.h>
void *__libc_malloc(size_t size), __libc_free(void *block);
__thread long calls;
void *malloc(size_t size) { return calls++, __libc_malloc(size); }
void free(void *block) { __libc_free(block); }
END
gcc -shared -fPIC allocator.c -o liballocator.so
expect_error 'allocator .*liballocator.so cannot serve .*initial-exec' \
    hlsrun -n 2 -x "LD_PRELOAD=$PWD/liballocator.so" ./program
gcc -shared -fPIC -ftls-model=initial-exec allocator.c -o liballocator.so

declare -a allocators=('' "$PWD/liballocator.so")
jemalloc=$(gcc -print-file-name=libjemalloc.so.2)
[[ $(readelf --dynamic "$jemalloc") != *STATIC_TLS* ]] || allocators+=("$jemalloc")
for allocator in "${allocators[@]}"; do
    expect_status 0 hlsrun -n 2 -x "LD_PRELOAD=$allocator $PWD/libtool.so" ./program
    expect_equal '1 barriers,2 barriers' "$(sort out err | paste -sd,)"
done

# A tool such as Darshan also wraps functions that each rank has its own of.
mpicc.openmpi -D_GNU_SOURCE -shared -fPIC -x c - -o libwrapper.so -ldl <<'END'
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
static int opened;
FILE *fopen(const char *path, const char *mode) {
    opened++;
    return ((typeof(fopen) *)dlsym(RTLD_NEXT, "fopen"))(path, mode);
}
int MPI_Finalize(void) { return printf("%d opened\n", opened), PMPI_Finalize(); }
END
build_main opener <<<'for (int i = 0; i <= rank; i++) fclose(fopen("/dev/null", "w"));'
expect_status 0 hlsrun -n 2 -x "LD_PRELOAD=$PWD/libwrapper.so" ./opener
expect_equal '1 opened,2 opened' "$(sort out err | paste -sd,)"
