// SPDX-License-Identifier: LGPL-3.0-or-later
// posix_spawn, system and popen, and the pipes that lead to children.
#include "runtime/libc/state.h"

#include <paths.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct piped_child {
    FILE *stream;
    pid_t process;
    struct piped_child *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct piped_child *piped_children;

static int unlock_with_pipe(int result, const int ends[2]) {
    if (result == 0 && !rank.is_forked)
        hls_pipe_opened(rank.index, ends);
    hls_unlock_glibc();
    return result;
}

int OWN(pipe2)(int ends[2], int flags) {
    hls_lock_glibc();
    return unlock_with_pipe(pipe2(ends, flags), ends);
}

HLS_EXPORT int OWN(pipe)(int ends[2]) {
    return OWN(pipe2)(ends, 0);
}

HLS_EXPORT int OWN(socketpair)(int domain, int type, int protocol, int ends[2]) {
    hls_lock_glibc();
    return unlock_with_pipe(socketpair(domain, type, protocol, ends), ends);
}

static void add_close(int descriptor, void *actions) {
    posix_spawn_file_actions_addclose(actions, descriptor);
}

// `pipe_end`, unless it is -1, becomes the child's `descriptor`.
struct launch {
    typeof(posix_spawn) *spawn;
    const char *program;
    const posix_spawnattr_t *attributes;
    char *const *arguments;
    char *const *environment;
    int pipe_end;
    int descriptor;
};

static int launch(pid_t *child, const struct launch *plan) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    add_descriptor_actions(&actions);
    if (plan->pipe_end >= 0)
        posix_spawn_file_actions_adddup2(&actions, plan->pipe_end, plan->descriptor);
    hls_lock_glibc();
    if (!rank.is_forked)
        hls_visit_foreign_pipes(rank.index, add_close, &actions);
    int error = plan->spawn(child, plan->program, &actions, plan->attributes, plan->arguments,
                            plan->environment);
    hls_unlock_glibc();
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

// Nothing can be put before the program's own file actions.
#define SPAWN(name)                                                                                \
    HLS_EXPORT int OWN(name)(                                                                      \
        pid_t * result, const char *program, const posix_spawn_file_actions_t *actions,            \
        const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[]) { \
        pid_t child;                                                                               \
        struct launch plan = {name, program, attributes, arguments, environment, -1, -1};          \
        int error = actions ? name(&child, program, actions, attributes, arguments, environment)   \
                            : launch(&child, &plan);                                               \
        if (!error)                                                                                \
            add_child(child);                                                                      \
        if (!error && result)                                                                      \
            *result = child;                                                                       \
        return error;                                                                              \
    }

SPAWN(posix_spawn)
SPAWN(posix_spawnp)

static pid_t start_shell(const char *command, int pipe_end, int descriptor) {
    pid_t child;
    char *arguments[] = {"sh", "-c", (char *)command, NULL};
    int error = launch(&child, &(struct launch){posix_spawn, _PATH_BSHELL, NULL, arguments, environ,
                                                pipe_end, descriptor});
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
    if ((*mode != 'r' && *mode != 'w') || OWN(pipe2)(ends, O_CLOEXEC) != 0)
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
