// SPDX-License-Identifier: LGPL-3.0-or-later
// rand, random and the drand48 family, on generators that belong to the rank.
#include "runtime/libc/state.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct random_data generator;
static char *current_state;
static struct drand48_data congruential;

// A process starts as if it had seeded a state of 128 bytes with 1.
static struct random_data *lock_generator(void) {
    static int32_t first_state[32];
    pthread_mutex_lock(&lock);
    if (!current_state) {
        current_state = (char *)first_state;
        initstate_r(1, current_state, sizeof first_state, &generator);
    }
    return &generator;
}

static char *unlock_with_state(char *state, int error) {
    char *previous = current_state;
    if (!error)
        current_state = state;
    pthread_mutex_unlock(&lock);
    return error ? NULL : previous;
}

static int32_t next_random(void) {
    int32_t value;
    random_r(lock_generator(), &value);
    pthread_mutex_unlock(&lock);
    return value;
}

HLS_EXPORT long OWN(random)(void) {
    return next_random();
}

HLS_EXPORT int OWN(rand)(void) {
    return next_random();
}

HLS_EXPORT void OWN(srandom)(unsigned seed) {
    srandom_r(seed, lock_generator());
    pthread_mutex_unlock(&lock);
}
ALIAS(srand, srandom);

HLS_EXPORT char *OWN(initstate)(unsigned seed, char *state, size_t size) {
    return unlock_with_state(state, initstate_r(seed, state, size, lock_generator()));
}

HLS_EXPORT char *OWN(setstate)(char *state) {
    return unlock_with_state(state, setstate_r(state, lock_generator()));
}

#define DRAW(type, name, parameter, ...)             \
    HLS_EXPORT type OWN(name)(parameter) {           \
        type value;                                  \
        name##_r(__VA_ARGS__ &congruential, &value); \
        return value;                                \
    }

DRAW(double, drand48, void, )
DRAW(long, lrand48, void, )
DRAW(long, mrand48, void, )
DRAW(double, erand48, unsigned short seed[3], seed, )
DRAW(long, nrand48, unsigned short seed[3], seed, )
DRAW(long, jrand48, unsigned short seed[3], seed, )

HLS_EXPORT void OWN(srand48)(long seed) {
    srand48_r(seed, &congruential);
}

HLS_EXPORT unsigned short *OWN(seed48)(unsigned short seed[3]) {
    seed48_r(seed, &congruential);
    return congruential.__old_x;
}

HLS_EXPORT void OWN(lcong48)(unsigned short parameters[7]) {
    lcong48_r(parameters, &congruential);
}
