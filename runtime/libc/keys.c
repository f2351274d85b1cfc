// SPDX-License-Identifier: LGPL-3.0-or-later
// Thread-specific keys. glibc has 1,024 for the whole process, and each rank's libraries take some.
#include "runtime/libc/state.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// A value counts only if it was set in the key's present life.
struct key {
    unsigned life; // Odd while in use.
    void (*destroy)(void *);
};

struct value {
    unsigned life;
    void *pointer;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct key keys[PTHREAD_KEYS_MAX];
static __thread struct value *values;
static __thread unsigned value_count;

static bool is_in_use(pthread_key_t key) {
    return key < PTHREAD_KEYS_MAX && keys[key].life % 2 == 1;
}

HLS_EXPORT int OWN(pthread_key_create)(pthread_key_t *result, void (*destroy)(void *)) {
    pthread_mutex_lock(&lock);
    pthread_key_t key = 0;
    while (is_in_use(key))
        key++;
    if (key < PTHREAD_KEYS_MAX) {
        keys[key] = (struct key){keys[key].life + 1, destroy};
        *result = key;
    }
    pthread_mutex_unlock(&lock);
    return key < PTHREAD_KEYS_MAX ? 0 : EAGAIN;
}
ALIAS(__pthread_key_create, pthread_key_create);

HLS_EXPORT int OWN(pthread_key_delete)(pthread_key_t key) {
    pthread_mutex_lock(&lock);
    bool valid = is_in_use(key);
    if (valid)
        keys[key].life++;
    pthread_mutex_unlock(&lock);
    return valid ? 0 : EINVAL;
}

HLS_EXPORT void *OWN(pthread_getspecific)(pthread_key_t key) {
    return key < value_count && values[key].life == keys[key].life ? values[key].pointer : NULL;
}

HLS_EXPORT int OWN(pthread_setspecific)(pthread_key_t key, const void *pointer) {
    if (!is_in_use(key))
        return EINVAL;
    if (key >= value_count) {
        values = hls_resize(values, key + 1, sizeof *values);
        memset(values + value_count, 0, (key - value_count) * sizeof *values);
        value_count = key + 1;
    }
    values[key] = (struct value){keys[key].life, (void *)pointer};
    return 0;
}

ALIAS(__pthread_getspecific, pthread_getspecific);
ALIAS(__pthread_setspecific, pthread_setspecific);

// A destructor may set values anew.
void destroy_key_values(void) {
    for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
        for (pthread_key_t key = 0; key < value_count; key++) {
            void *pointer = OWN(pthread_getspecific)(key);
            values[key].pointer = NULL;
            if (pointer && keys[key].destroy)
                keys[key].destroy(pointer);
        }
    }
    free(values);
    values = NULL;
    value_count = 0;
}
