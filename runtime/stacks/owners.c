// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/stacks/owners.h"

#include <string.h>

// How their files' names begin. The first match counts.
static const struct {
    enum hls_owner owner;
    const char *starts;
} libraries[] = {
    {HLS_OF_SYSTEM, "libc. libpthread. libm. libstdc++. libgfortran. libasan libtsan linux-vdso"},
    {HLS_OF_OPENMP, "libgomp libomp. libiomp"},
    {HLS_OF_RANK_LIBC, "libhls-rank. libhls-site."},
    {HLS_OF_COLLECTOR, "libhls-collector."},
    {HLS_OF_MPI, "libhls-mpi-"},
    {HLS_OF_RUNTIME, "libhls. libhls-"},
    {HLS_OF_MPI, "libmpi. libmpich. libmpi_gnu libopen-pal. libopen-rte. libpmi mca_ libmca_ "
                 "libucp. libucs. libuct libfabric. libpsm libibverbs. libucm. libevent_"},
    {HLS_OF_BINDINGS, "libmpi_ libmpichfort. libmpifort"},
};

enum hls_owner hls_owner_of(const char *module) {
    const char *name = basename(module);
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
        for (const char *start = libraries[i].starts; *start; start += *start == ' ') {
            size_t length = strcspn(start, " ");
            if (strncmp(name, start, length) == 0)
                return libraries[i].owner;
            start += length;
        }
    return HLS_OF_USER;
}

// Users' sources may lie under /usr too, and a compiler anywhere.
bool hls_is_system_header(const char *file) {
    return *file == '/' && (strstr(file, "/usr/include/") || strstr(file, "/usr/local/include/") ||
                            strstr(file, "/include/c++/") || strstr(file, "/lib/gcc/") ||
                            strstr(file, "/openmpi/include/"));
}
