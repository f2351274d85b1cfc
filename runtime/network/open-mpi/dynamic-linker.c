// SPDX-License-Identifier: LGPL-3.0-or-later
// The dynamic linker's functions, as Open MPI needs them in a namespace of its own. They take the
// namespace, and the meaning of RTLD_NEXT, from their caller.
#include "arch-elf.h"
#include "runtime/glibc/glibc.h"

#include <gnu/lib-names.h>

#if __GLIBC_PREREQ(2, 34)

#define REAL(function) ((typeof(function) *)dlsym(RTLD_NEXT, #function))

#else

// This namespace's own cannot catch the dynamic linker's errors, so a library or symbol that is
// missing would end the job. Those of the program's namespace can.
static void *programs_own(const char *name) {
    return dlvsym(dlmopen(LM_ID_BASE, LIBDL_SO, RTLD_NOW | RTLD_NOLOAD), name, HLS_FIRST_GLIBC);
}

#define REAL(function) ((typeof(function) *)programs_own(#function))

// It must jump, so that its caller stays the same.
HLS_EXPORT __attribute__((optimize("O2"))) void *dlsym(void *handle, const char *name) {
    return REAL(dlsym)(handle, name);
}

HLS_EXPORT char *dlerror(void) {
    return REAL(dlerror)();
}

#endif

// glibc crashes on RTLD_GLOBAL here. The carrier's libraries are visible to plugins without it.
HLS_EXPORT void *dlopen(const char *name, int mode) {
    void *volatile handle = REAL(dlopen)(name, mode & ~RTLD_GLOBAL);
    return handle;
}
