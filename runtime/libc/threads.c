// SPDX-License-Identifier: LGPL-3.0-or-later
// The threads of a rank, which inherit its identity.
#include "runtime/check/check.h"
#include "runtime/libc/state.h"
#include "runtime/signals.h"
#include "runtime/storage/storage.h"

#include <stdlib.h>
#include <threads.h>

enum {
    SIGNAL_STACK = 64 << 10
};

struct launch {
    void *(*routine)(void *);
    void *argument;
};

// A C++ thread_local variable that has been constructed.
struct thread_object {
    void (*destroy)(void *);
    void *object;
    struct thread_object *next;
};

static _Atomic int thread_count = 1; // Including those that have yet to begin.
static __thread void *own_signal_stack;
static __thread struct thread_object *objects;

bool has_one_thread(void) {
    return thread_count <= 1;
}

void forget_other_threads(void) {
    thread_count = 1;
}

HLS_EXPORT int OWN(__cxa_thread_atexit_impl)(void (*destroy)(void *), void *object, void *module) {
    (void)module;
    struct thread_object *entry = hls_allocate(1, sizeof *entry);
    *entry = (struct thread_object){destroy, object, objects};
    objects = entry;
    return 0;
}

void destroy_thread_objects(void) {
    while (objects) {
        struct thread_object entry = *objects;
        free(objects);
        objects = entry.next;
        entry.destroy(entry.object);
    }
}

static void end_thread(void *unused) {
    (void)unused;
    destroy_thread_objects();
    destroy_key_values();
    stack_t in_use;
    if (own_signal_stack && sigaltstack(NULL, &in_use) == 0 && in_use.ss_sp == own_signal_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(own_signal_stack);
    // `main` has called pthread_exit.
    if (--thread_count == 0)
        OWN(exit)(EXIT_SUCCESS);
    if (!rank.is_forked)
        hls_thread_leaves(rank.index);
}

void *run_as_thread(void *(*routine)(void *), void *argument) {
    if (!rank.is_forked)
        hls_thread_joins(rank.index);
    hls_mask_signal(SIG_UNBLOCK, SIGSEGV);
    void *result;
    pthread_cleanup_push(end_thread, NULL);
    result = routine(argument);
    pthread_cleanup_pop(true);
    return result;
}

static void *begin_thread(void *argument) {
    struct launch launch = *(struct launch *)argument;
    free(argument);
    HLS_IF_CHECKING(hls_check_thread());
    hls_set_current_index(rank.index);
    hls_image_adopt_thread();
    adopt_locale();
    hls_thread_begins(launch.routine);
    // So that an overflow of the stack can be reported.
    stack_t signal_stack = {hls_resize(NULL, SIGNAL_STACK, 1), .ss_size = SIGNAL_STACK};
    own_signal_stack = signal_stack.ss_sp;
    sigaltstack(&signal_stack, NULL);
    return run_as_thread(launch.routine, launch.argument);
}

// glibc takes thread-local storage out of the stack, and hlsrun has made it reserve more.
static bool make_room_for_tls(const pthread_attr_t *attributes, pthread_attr_t *roomier) {
    enum {
        SPARE_TLS = 32 << 10
    };
    char *start;
    size_t size;
    pthread_attr_getstack(attributes, (void **)&start, &size);
    *roomier = *attributes; // It borrows what the original owns, and is not destroyed.
    bool is_left_to_glibc = (uintptr_t)start + size == 0;
    return is_left_to_glibc && size > 0 &&
           pthread_attr_setstacksize(roomier, size + SPARE_TLS) == 0;
}

HLS_EXPORT int OWN(pthread_create)(pthread_t *thread, const pthread_attr_t *attributes,
                                   void *(*routine)(void *), void *argument) {
    struct launch *launch = hls_allocate(1, sizeof *launch);
    *launch = (struct launch){routine, argument};
    pthread_attr_t roomier;
    if (attributes && make_room_for_tls(attributes, &roomier))
        attributes = &roomier;
    thread_count++;
    int error = pthread_create(thread, attributes, begin_thread, launch);
    if (error) {
        thread_count--;
        free(launch);
    }
    return error;
}

// As in glibc, thrd_join takes the int from the low half of the pointer.
HLS_EXPORT int OWN(thrd_create)(thrd_t *thread, thrd_start_t routine, void *argument) {
    int error = OWN(pthread_create)(thread, NULL, (void *)routine, argument);
    return error ? thrd_error : thrd_success;
}
