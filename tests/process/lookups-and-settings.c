// SPDX-License-Identifier: GPL-3.0-or-later
// What glibc reads from the environment, or keeps while it steps through a file, is the rank's own.
// ranks: 4
#include "tests/check.h"

#include <fcntl.h>
#include <glob.h>
#include <mntent.h>
#include <mpi.h>
#include <pwd.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

static int rank;
static char own[8];

static void check_environment(void) {
    mkdir(own, 0700);
    setenv("HOME", own, 1);
    setenv("TMPDIR", own, 1);
    MPI_Barrier(MPI_COMM_WORLD);
    wordexp_t words;
    CHECK_EQUAL(0, wordexp("$OMPI_COMM_WORLD_RANK $(echo $HOME) ${NEW:=$HOME}", &words, 0));
    for (int i = 0; i < 3; i++)
        CHECK_EQUAL(0, strcmp(own, words.we_wordv[i]));
    CHECK_EQUAL(0, strcmp(own, getenv("NEW") ?: ""));
    glob_t found;
    CHECK(glob("~", GLOB_TILDE, NULL, &found) == 0 && strcmp(own, found.gl_pathv[0]) == 0);
    CHECK_EQUAL(own[0], tempnam(NULL, NULL)[0]);
}

static void check_search(void) {
    char path[32];
    snprintf(path, sizeof path, "%s/true", own);
    int script = creat(path, 0700), status;
    dprintf(script, "#!/bin/sh\nexit %d\n", rank + 1);
    close(script);
    snprintf(path, sizeof path, "absent:%s:/bin", own);
    setenv("PATH", path, 1);
    CHECK_EQUAL(0, posix_spawnp(NULL, "true", NULL, NULL, (char *[]){"true", NULL}, environ));
    CHECK(wait(&status) > 0 && WEXITSTATUS(status) == rank + 1);
}

static void check_positions(void) {
    FILE *mounts = setmntent("/proc/mounts", "r");
    struct mntent *mount = NULL;
    for (int i = 0; i <= rank; i++)
        mount = getmntent(mounts);
    CHECK(mount);
    char *folder = strdupa(mount->mnt_dir), *first = strdupa(getpwent()->pw_name);
    int counts[2] = {1, 1};
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK_EQUAL(0, strcmp(folder, mount->mnt_dir));
    while (getpwent())
        counts[0]++;
    setpwent();
    CHECK_EQUAL(0, strcmp(first, getpwent()->pw_name));
    endpwent();
    MPI_Allreduce(&counts[0], &counts[1], 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    CHECK(counts[0] > 1 && counts[0] == counts[1]);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    snprintf(own, sizeof own, "%d", rank);
    check_environment();
    check_search();
    check_positions();
    return MPI_Finalize();
}
