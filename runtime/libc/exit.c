// SPDX-License-Identifier: LGPL-3.0-or-later
// exit ends the rank, after its own handlers and destructors.
#include "runtime/libc/state.h"
#include "runtime/sync/sync.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

struct handler {
    void (*function)(void *argument);
    void (*with_status)(int status, void *argument); // From on_exit.
    void *argument;
    void *module;
    struct handler *next;
};

static struct handler *_Atomic handlers;
static struct handler *_Atomic quick_handlers;

static int add(struct handler *_Atomic *list, struct handler given) {
    struct handler *handler = hls_allocate(1, sizeof *handler);
    *handler = given;
    while (!atomic_compare_exchange_weak(list, &handler->next, handler)) {
    }
    return 0;
}

// Only the exiting thread takes from the list, and a handler may add to it.
static void run(struct handler *_Atomic *list, int status) {
    for (struct handler *handler; (handler = *list);) {
        if (!atomic_compare_exchange_strong(list, &handler, handler->next))
            continue;
        struct handler taken = *handler;
        free(handler);
        if (taken.function)
            taken.function(taken.argument);
        else if (taken.with_status)
            taken.with_status(status, taken.argument);
    }
}

// atexit is linked into each program, and calls this.
HLS_EXPORT int OWN(__cxa_atexit)(void (*function)(void *), void *argument, void *module) {
    return add(&handlers,
               (struct handler){.function = function, .argument = argument, .module = module});
}

// A module's destructors call this, which matters when it is closed before the rank exits.
HLS_EXPORT void OWN(__cxa_finalize)(void *module) {
    for (struct handler *handler = handlers; module && handler; handler = handler->next) {
        void (*function)(void *) = handler->module == module ? handler->function : NULL;
        if (function) {
            handler->function = NULL;
            function(handler->argument);
        }
    }
    forget_fork_handlers(module);
}

HLS_EXPORT int OWN(on_exit)(void (*function)(int, void *), void *argument) {
    return add(&handlers, (struct handler){.with_status = function, .argument = argument});
}

HLS_EXPORT int OWN(__cxa_at_quick_exit)(void (*function)(void *), void *module) {
    (void)module;
    return add(&quick_handlers, (struct handler){.function = function});
}

// A second thread that exits waits for good, as it would until its process ended.
static void become_the_exiting_thread(void) {
    static _Atomic pid_t exiting;
    pid_t earlier = 0;
    if (atomic_compare_exchange_strong(&exiting, &earlier, gettid()) || earlier == gettid() ||
        rank.is_forked)
        return;
    for (;;)
        pause();
}

HLS_EXPORT _Noreturn void OWN(_exit)(int status) {
    if (!rank.is_forked) {
        become_the_exiting_thread();
        // The thread stays, as a process's stack does until the end. It takes no more signals.
        sigset_t all;
        sigfillset(&all);
        OWN(pthread_sigmask)(SIG_BLOCK, &all, NULL);
        stop_timers();
        hls_end_rank(rank.index, !has_one_thread());
        hls_output_flush(rank.index);
        rank.exited(status);
    }
    _exit(status);
}

HLS_EXPORT _Noreturn void OWN(_Exit)(int status) {
    OWN(_exit)(status);
}

void OWN(exit)(int status) {
    become_the_exiting_thread();
    destroy_thread_objects();
    hls_rank_exiting(rank.index);
    run(&handlers, status);
    hls_image_destruct();
    run(&handlers, status);
    hls_flush_streams(rank.index);
    OWN(_exit)(status);
}

HLS_EXPORT _Noreturn void OWN(quick_exit)(int status) {
    become_the_exiting_thread();
    run(&quick_handlers, status);
    OWN(_exit)(status);
}
