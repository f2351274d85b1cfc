// SPDX-License-Identifier: LGPL-3.0-or-later
// Makes Open MPI work in a namespace of its own. The carrier is first there, so what it defines
// stands in for the C library's.
#include "runtime/network/open-mpi/namespace.h"

#include "runtime/export.h"

#include <locale.h>
#include <stdlib.h>

const struct hls_carrier_client *client(void) {
    static const struct hls_carrier_client *_Atomic known;
    if (!known)
        known = (const void *)strtoul(getenv(HLS_CARRIER_CLIENT) ?: "", NULL, 0);
    return known;
}

HLS_EXPORT int pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
    return client()->key_create(key, destructor);
}

HLS_EXPORT int pthread_key_delete(pthread_key_t key) {
    return client()->key_delete(key);
}

HLS_EXPORT void *pthread_getspecific(pthread_key_t key) {
    return client()->get_specific(key);
}

HLS_EXPORT int pthread_setspecific(pthread_key_t key, const void *value) {
    return client()->set_specific(key, value);
}

// A thread that the other C library started has no tables for isdigit and its kin.
void adopt_thread(void) {
    static __thread bool is_adopted;
    if (!is_adopted)
        uselocale(LC_GLOBAL_LOCALE);
    is_adopted = true;
}
