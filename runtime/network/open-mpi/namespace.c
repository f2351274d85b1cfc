// SPDX-License-Identifier: LGPL-3.0-or-later
// Makes Open MPI work in a namespace of its own. The carrier is first there, so what it defines
// stands in for the C library's.
#include "runtime/network/open-mpi/namespace.h"

#include "runtime/export.h"

#include <dlfcn.h>
#include <locale.h>
#include <stdlib.h>

const struct hls_carrier_client *client;

// glibc crashes on RTLD_GLOBAL here. The carrier's libraries are visible to plugins without it.
HLS_EXPORT void *dlopen(const char *name, int mode) {
    typeof(dlopen) *next = dlsym(RTLD_NEXT, "dlopen");
    void *volatile handle = next(name, mode & ~RTLD_GLOBAL); // The caller picks the namespace.
    return handle;
}

HLS_EXPORT int pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
    return client->key_create(key, destructor);
}

HLS_EXPORT int pthread_key_delete(pthread_key_t key) {
    return client->key_delete(key);
}

HLS_EXPORT void *pthread_getspecific(pthread_key_t key) {
    return client->get_specific(key);
}

HLS_EXPORT int pthread_setspecific(pthread_key_t key, const void *value) {
    return client->set_specific(key, value);
}

void prepare_open_mpi(void) {
    // Adding a name comes first, since it gives this C library its own copy of the environment.
    setenv("HLS_CARRIER", "1", true);
    // Open MPI cannot see the ranks unmap memory, so no driver may keep buffers registered.
    setenv("OMPI_MCA_memory", "^patcher", true);
    setenv("OMPI_MCA_mpi_leave_pinned", "0", true);
    setenv("UCX_MEM_EVENTS", "no", true);
    setenv("FI_MR_CACHE_MAX_COUNT", "0", true);
    // HLS reports crashes, and yields where it holds no lock.
    setenv("OMPI_MCA_opal_signal", "", true);
    setenv("UCX_HANDLE_ERRORS", "none", true);
    setenv("UCX_ERROR_SIGNALS", "", true);
    setenv("OMPI_MCA_mpi_yield_when_idle", "0", true);
}

// A thread that the other C library started has no tables for isdigit and its kin.
void adopt_thread(void) {
    static __thread bool is_adopted;
    if (!is_adopted)
        uselocale(LC_GLOBAL_LOCALE);
    is_adopted = true;
}
