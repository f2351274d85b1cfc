// SPDX-License-Identifier: LGPL-3.0-or-later
// fork and exec. A child inherits the rank's environment and signal actions.
#include "runtime/libc/state.h"
#include "runtime/signals.h"

#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

struct fork_handlers {
    void (*prepare)(void);
    void (*in_parent)(void);
    void (*in_child)(void);
    void *module;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct fork_handlers *handlers;
static int handler_count;

// pthread_atfork is linked into each program, and calls this.
HLS_EXPORT int OWN(__register_atfork)(void (*prepare)(void), void (*in_parent)(void),
                                      void (*in_child)(void), void *module) {
    pthread_mutex_lock(&lock);
    handlers = hls_resize(handlers, handler_count + 1, sizeof *handlers);
    handlers[handler_count++] = (struct fork_handlers){prepare, in_parent, in_child, module};
    pthread_mutex_unlock(&lock);
    return 0;
}

void forget_fork_handlers(const void *module) {
    pthread_mutex_lock(&lock);
    for (int i = 0; i < handler_count; i++)
        if (handlers[i].module == module)
            handlers[i] = (struct fork_handlers){0};
    pthread_mutex_unlock(&lock);
}

static void become_child(void) {
    if (!rank.is_forked) {
        hls_streams_adopt(rank.index);
        hls_signals_adopt(rank.index);
    }
    forget_other_threads();
    rank.is_forked = true;
}

// A handler may load a library, and so may another thread, which moves the list.
static struct fork_handlers handlers_at(int number) {
    pthread_mutex_lock(&lock);
    struct fork_handlers found = handlers[number];
    pthread_mutex_unlock(&lock);
    return found;
}

static void call(void (*handler)(void)) {
    if (handler)
        handler();
}

// The child must not find the lock held by a thread that it lacks. Exiting takes it too, which
// a signal handler may do.
static pid_t fork_quietly(void) {
    sigset_t mask = hls_block_signals();
    pthread_mutex_lock(&lock);
    pid_t child = fork();
    pthread_mutex_unlock(&lock);
    if (child == 0)
        become_child();
    hls_restore_signals(&mask);
    return child;
}

HLS_EXPORT pid_t OWN(fork)(void) {
    pthread_mutex_lock(&lock);
    int count = handler_count;
    pthread_mutex_unlock(&lock);
    for (int i = count - 1; i >= 0; i--)
        call(handlers_at(i).prepare);
    pid_t child = fork_quietly();
    int error = errno;
    add_child(child);
    for (int i = 0; i < count; i++)
        call(child == 0 ? handlers_at(i).in_child : handlers_at(i).in_parent);
    errno = error;
    return child;
}
ALIAS(vfork, fork);

static void prepare_to_execute(const char *program) {
    if (!rank.is_forked)
        hls_stop(EXIT_FAILURE,
                 "rank %d tried to replace itself, and so all ranks, with %s; fork first, or put "
                 "hlsrun directly before it",
                 hls_rank_of(rank.index), program);
    refuse_wrapped_program(program);
    hls_set_process_environment(environ);
}

HLS_EXPORT int OWN(execve)(const char *path, char *const arguments[], char *const environment[]) {
    prepare_to_execute(path);
    return execve(path, arguments, environment);
}

HLS_EXPORT int OWN(execvpe)(const char *name, char *const arguments[], char *const environment[]) {
    prepare_to_execute(name);
    return execvpe(name, arguments, environment);
}

HLS_EXPORT int OWN(execv)(const char *path, char *const arguments[]) {
    return OWN(execve)(path, arguments, environ);
}

HLS_EXPORT int OWN(execvp)(const char *name, char *const arguments[]) {
    return OWN(execvpe)(name, arguments, environ);
}

static int execute_list(typeof(execve) *execute, const char *program, const char *first,
                        va_list rest, bool has_environment) {
    char **arguments = NULL;
    size_t count = 0;
    do {
        arguments = hls_resize(arguments, count + 1, sizeof *arguments);
        arguments[count] = count == 0 ? (char *)first : va_arg(rest, char *);
    } while (arguments[count++]);
    execute(program, arguments, has_environment ? va_arg(rest, char **) : environ);
    free(arguments);
    return -1;
}

// `format` is the first argument.
VARIADIC(execl, execute_list(OWN(execve), path, format, arguments, false), const char *path,
         const char *format)
VARIADIC(execle, execute_list(OWN(execve), path, format, arguments, true), const char *path,
         const char *format)
VARIADIC(execlp, execute_list(OWN(execvpe), name, format, arguments, false), const char *name,
         const char *format)
