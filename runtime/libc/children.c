// SPDX-License-Identifier: LGPL-3.0-or-later
// Child processes, which inherit the rank's environment, descriptors and signal actions.
#include "runtime/libc/state.h"

#include <fcntl.h>
#include <paths.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct fork_handlers {
    void (*prepare)(void);
    void (*in_parent)(void);
    void (*in_child)(void);
};

struct piped_child {
    FILE *stream;
    pid_t process;
    struct piped_child *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct fork_handlers *handlers;
static int handler_count;
static struct piped_child *piped_children;

// pthread_atfork is linked into each program, and calls this.
HLS_EXPORT int OWN(__register_atfork)(void (*prepare)(void), void (*in_parent)(void),
                                      void (*in_child)(void), void *module) {
    (void)module;
    pthread_mutex_lock(&lock);
    handlers = hls_resize(handlers, handler_count + 1, sizeof *handlers);
    handlers[handler_count++] = (struct fork_handlers){prepare, in_parent, in_child};
    pthread_mutex_unlock(&lock);
    return 0;
}

static void become_child(void) {
    if (!rank.is_forked) {
        adopt_descriptors();
        hls_signals_adopt(rank.index);
    }
    forget_other_threads();
    rank.is_forked = true;
}

HLS_EXPORT pid_t OWN(fork)(void) {
    int count = handler_count;
    for (int i = count - 1; i >= 0; i--)
        if (handlers[i].prepare)
            handlers[i].prepare();
    pid_t child = fork();
    int error = errno;
    if (child == 0)
        become_child();
    for (int i = 0; i < count; i++) {
        void (*handler)(void) = child == 0 ? handlers[i].in_child : handlers[i].in_parent;
        if (handler)
            handler();
    }
    errno = error;
    return child;
}
ALIAS(vfork, fork);

static void prepare_to_execute(const char *program) {
    if (!rank.is_forked)
        hls_stop(EXIT_FAILURE,
                 "rank %d tried to replace itself, and so all ranks, with %s; fork first",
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

// A rank does not collect the children of another.
HLS_EXPORT pid_t OWN(wait4)(pid_t child, int *status, int options, struct rusage *usage) {
    return wait4(child, status, options | (child <= 0 && !rank.is_forked ? __WNOTHREAD : 0), usage);
}

HLS_EXPORT pid_t OWN(waitpid)(pid_t child, int *status, int options) {
    return OWN(wait4)(child, status, options, NULL);
}

HLS_EXPORT pid_t OWN(wait)(int *status) {
    return OWN(wait4)(-1, status, 0, NULL);
}

// `pipe_end`, unless it is -1, becomes the shell's `descriptor`.
static pid_t start_shell(const char *command, int pipe_end, int descriptor) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    add_descriptor_actions(&actions);
    if (pipe_end >= 0)
        posix_spawn_file_actions_adddup2(&actions, pipe_end, descriptor);
    pid_t child;
    char *arguments[] = {"sh", "-c", (char *)command, NULL};
    int error = posix_spawn(&child, _PATH_BSHELL, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error ? fail_with(error) : child;
}

static int wait_for(pid_t child) {
    int status;
    return child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child ? status : -1;
}

HLS_EXPORT int OWN(system)(const char *command) {
    return command ? wait_for(start_shell(command, -1, -1)) : access(_PATH_BSHELL, X_OK) == 0;
}

HLS_EXPORT FILE *OWN(popen)(const char *command, const char *mode) {
    int ends[2];
    if (*mode != 'r' && *mode != 'w')
        errno = EINVAL;
    if ((*mode != 'r' && *mode != 'w') || pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    int theirs = *mode == 'r' ? STDOUT_FILENO : STDIN_FILENO;
    pid_t process = start_shell(command, ends[theirs], theirs);
    close(ends[theirs]);
    FILE *stream = process > 0 ? OWN(fdopen)(ends[!theirs], mode) : NULL;
    if (!stream) {
        close(ends[!theirs]);
        return NULL;
    }
    struct piped_child *child = hls_allocate(1, sizeof *child);
    pthread_mutex_lock(&lock);
    *child = (struct piped_child){stream, process, piped_children};
    piped_children = child;
    pthread_mutex_unlock(&lock);
    return stream;
}

HLS_EXPORT int OWN(pclose)(FILE *stream) {
    pthread_mutex_lock(&lock);
    struct piped_child **link = &piped_children;
    while (*link && (*link)->stream != stream)
        link = &(*link)->next;
    struct piped_child *child = *link;
    if (child)
        *link = child->next;
    pthread_mutex_unlock(&lock);
    pid_t process = child ? child->process : -1;
    free(child);
    OWN(fclose)(stream);
    return wait_for(process);
}
