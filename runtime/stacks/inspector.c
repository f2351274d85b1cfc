// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/stacks/inspector.h"

#include "runtime/job/job.h"
#include "runtime/stacks/source.h"

#include <errno.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int line;

// It keeps libdw from asking a debuginfod server.
static char *const empty_environment[] = {NULL};

static void find_program(char program[PATH_MAX]) {
    const char *library = hls_locate(find_program).module;
    snprintf(program, PATH_MAX, "%.*s/hls/inspect", (int)(basename(library) - library), library);
}

void hls_print_locations(const char *style, const struct hls_location *locations, int count,
                         int output) {
    char program[PATH_MAX];
    find_program(program);
    char offsets[HLS_MOST_PRINTED][2 * sizeof(size_t) + 1];
    const char *arguments[2 * HLS_MOST_PRINTED + 3] = {program, style};
    for (int i = 0; i < count; i++) {
        snprintf(offsets[i], sizeof offsets[i], "%zx", locations[i].offset);
        arguments[2 * i + 2] = locations[i].module;
        arguments[2 * i + 3] = offsets[i];
    }
    // fork would run handlers, as ThreadSanitizer's vfork does, and posix_spawn allocates.
    extern pid_t __vfork(void) __attribute__((returns_twice));
    pid_t child = __vfork();
    if (child == 0) {
        dup2(output, STDOUT_FILENO);
        execve(program, (char **)arguments, empty_environment);
        _exit(1);
    }
    if (child > 0)
        waitpid(child, NULL, 0);
}

// It ends when the job's end of the socket closes. In a session of its own it outlives a Ctrl-C
// that the job survives.
void hls_inspector_start(void) {
    char program[PATH_MAX];
    find_program(program);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        hls_stop(EXIT_FAILURE, "cannot make a socket for --placement: %s", strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    int error = posix_spawn(&(pid_t){0}, program, &actions, &attributes, (char *[]){program, NULL},
                            empty_environment);
    if (error)
        hls_stop(EXIT_FAILURE, "cannot run %s for --placement: %s", program, strerror(error));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    line = ends[0];
}

void hls_inspect(enum hls_topic topic, const char *module, size_t offset,
                 void (*take)(const struct hls_answer *, void *), void *context) {
    // Static, since the stack of the thread that calls malloc may be small.
    static struct hls_question question;
    static struct hls_answer answer;
    int saved_errno = errno;
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    pthread_mutex_lock(&lock);
    question = (struct hls_question){topic, offset, ""};
    snprintf(question.module, sizeof question.module, "%s", module);
    ssize_t size = TEMP_FAILURE_RETRY(send(line, &question, sizeof question, MSG_NOSIGNAL));
    while (size > 1 && (size = TEMP_FAILURE_RETRY(recv(line, &answer, sizeof answer, 0))) > 1)
        take(&answer, context);
    if (size != 1)
        hls_stop(EXIT_FAILURE,
                 "the process that reads %s for --placement has gone; check that the file is "
                 "intact, and that the program closes only its own descriptors",
                 module);
    pthread_mutex_unlock(&lock);
    pthread_setcancelstate(cancellation, NULL);
    errno = saved_errno;
}
