// SPDX-License-Identifier: LGPL-3.0-or-later
// posix_spawn, system and popen, with the rank's environment.
#include "runtime/libc/state.h"

#include <paths.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct piped_child {
    FILE *stream;
    pid_t process;
    struct piped_child *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct piped_child *piped_children;

const char *search_path(const char *name, char room[PATH_MAX]) {
    if (strchr(name, '/'))
        return name;
    int error = ENOENT;
    const char *rest = OWN(getenv)("PATH") ?: "/bin:/usr/bin";
    do {
        int length = (int)strcspn(rest, ":");
        struct stat status;
        if (snprintf(room, PATH_MAX, "%.*s/%s", length ?: 1, length ? rest : ".", name) <
                PATH_MAX &&
            *name && stat(room, &status) == 0) {
            if (S_ISREG(status.st_mode) && eaccess(room, X_OK) == 0)
                return room;
            error = EACCES;
        }
        rest += length;
    } while (*rest++);
    errno = error;
    return NULL;
}

HLS_EXPORT int OWN(posix_spawn)(pid_t *result, const char *path,
                                const posix_spawn_file_actions_t *actions,
                                const posix_spawnattr_t *attributes, char *const arguments[],
                                char *const environment[]) {
    pid_t child;
    int error = posix_spawn(&child, path, actions, attributes, arguments, environment);
    if (!error && result)
        *result = child;
    if (!error)
        add_child(child);
    return error;
}

HLS_EXPORT int OWN(posix_spawnp)(pid_t *result, const char *name,
                                 const posix_spawn_file_actions_t *actions,
                                 const posix_spawnattr_t *attributes, char *const arguments[],
                                 char *const environment[]) {
    char room[PATH_MAX];
    const char *path = search_path(name, room);
    return path ? OWN(posix_spawn)(result, path, actions, attributes, arguments, environment)
                : errno;
}

static pid_t start_shell(const char *command, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attributes) {
    pid_t child;
    char *arguments[] = {"sh", "-c", (char *)command, NULL};
    int error = OWN(posix_spawn)(&child, _PATH_BSHELL, actions, attributes, arguments, environ);
    return error ? fail_with(error) : child;
}

static int wait_for(pid_t child) {
    int status;
    return child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child ? status : -1;
}

HLS_EXPORT int OWN(system)(const char *command) {
    if (!command)
        return access(_PATH_BSHELL, X_OK) == 0;
    // A handler of SIGCHLD must not collect the shell.
    sigset_t child_only, mask;
    sigemptyset(&child_only);
    sigaddset(&child_only, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &child_only, &mask);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int status = wait_for(start_shell(command, NULL, &attributes));
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return status;
}

HLS_EXPORT FILE *OWN(popen)(const char *command, const char *mode) {
    int ends[2];
    if (*mode != 'r' && *mode != 'w')
        errno = EINVAL;
    if ((*mode != 'r' && *mode != 'w') || pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    int theirs = *mode == 'r' ? STDOUT_FILENO : STDIN_FILENO;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[theirs], theirs);
    pid_t process = start_shell(command, &actions, NULL);
    posix_spawn_file_actions_destroy(&actions);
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
