// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/child.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

bool start_child(struct child *child, const char *const command[], bool takes_errors) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (takes_errors)
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    int error = posix_spawnp(&child->id, *command, &actions, NULL, (char **)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        errno = error;
        return false;
    }
    child->output = fdopen(ends[0], "r");
    return child->output;
}

bool finish_child(struct child *child) {
    fclose(child->output);
    int status;
    return waitpid(child->id, &status, 0) == child->id && status == 0;
}
