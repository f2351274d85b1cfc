// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/libc/start.h"

#include "runtime/abi.h"
#include "runtime/libc/state.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct rank rank;

static bool has_own_directory;

// The vector and its strings are each in one piece, as programs that rename themselves expect.
static char **copy_arguments(int count, char **arguments) {
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size += strlen(arguments[i]) + 1;
    char **copy = hls_allocate(1, (count + 1) * sizeof *copy + size);
    char *end = (char *)&copy[count + 1];
    for (int i = 0; i < count; i++) {
        copy[i] = end;
        end = stpcpy(end, arguments[i]) + 1;
    }
    hls_add_constant(copy, end - (char *)copy);
    return copy;
}

static char **make_environment(char **inherited) {
    char *own[] = {
        hls_format("OMPI_COMM_WORLD_RANK=%d", hls_rank_of(rank.index)),
        hls_format("OMPI_COMM_WORLD_SIZE=%d", hls_job->size),
        hls_format("OMPI_COMM_WORLD_LOCAL_RANK=%d", rank.index),
        hls_format("OMPI_COMM_WORLD_LOCAL_SIZE=%d", hls_job->node_size),
        hls_format("OMPI_COMM_WORLD_NODE_RANK=%d", rank.index),
        NULL,
    };
    size_t count = 0;
    while (inherited[count])
        count++;
    char **environment = hls_allocate(1, count * sizeof *inherited + sizeof own);
    char **end = environment;
    for (; *inherited; inherited++)
        if (strncmp(*inherited, "OMPI_COMM_WORLD_", strlen("OMPI_COMM_WORLD_")) != 0)
            *end++ = *inherited;
    memcpy(end, own, sizeof own);
    return environment;
}

static void *run_main(void *argument) {
    const struct hls_program *program = argument;
    char **argv = copy_arguments(program->argc, program->argv);
    hls_image_construct(program->argc, argv, environ);
    OWN(exit)(program->main(program->argc, argv, environ));
}

void hls_run_program(const struct hls_program *program) {
    rank = (struct rank){
        .index = hls_current_index(), .id = gettid(), .job = getpid(), .exited = program->exited};
    has_own_directory = hls_job->node_size == 1 || unshare(CLONE_FS) == 0;
    environ = make_environment(program->environment);
    start_stack(__builtin_frame_address(0));
    start_streams();
    run_as_thread(run_main, (void *)program);
}

static void check_own_directory(const char *function) {
    if (!has_own_directory && !rank.is_forked)
        hls_stop(EXIT_FAILURE,
                 "rank %d called %s, but this system forbids unshare(CLONE_FS), so all ranks would "
                 "move; use full paths, or allow that call",
                 hls_rank_of(rank.index), function);
}

HLS_EXPORT int OWN(chdir)(const char *path) {
    check_own_directory("chdir");
    return chdir(path);
}

HLS_EXPORT int OWN(fchdir)(int descriptor) {
    check_own_directory("fchdir");
    return fchdir(descriptor);
}
