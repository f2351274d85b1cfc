// SPDX-License-Identifier: GPL-3.0-or-later
// A rank's descriptors are its own: their numbers, their limit, what 0 to 2 lead to, and their end.
// ranks: 4
// hosts: 2+2
// timeout: 60
#include "tests/check.h"

#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

int __dprintf_chk(int descriptor, int flag, const char *format, ...);

static int rank, size;
static char own_file[16];

static void meet(void) {
    MPI_Barrier(MPI_COMM_WORLD);
}

static void expect_text(const char *path, const char *expected) {
    char text[64] = "";
    int file = open(path, O_RDONLY);
    CHECK_EQUAL(strlen(expected), read(file, text, sizeof text - 1));
    CHECK_EQUAL(0, strcmp(expected, text));
    close(file);
}

static void check_second_close(void) {
    int stale = open("/dev/null", O_RDONLY);
    close(stale);
    meet();
    FILE *stream = rank == 1 ? fopen("kept", "w") : NULL;
    meet();
    CHECK(rank == 1 || (close(stale) == -1 && errno == EBADF));
    meet();
    CHECK(rank != 1 || (fputs("data", stream) >= 0 && fclose(stream) == 0));
    meet();
    expect_text("kept", "data");
}

static void check_closing_all(void) {
    FILE *stream = rank > 0 ? fopen(own_file, "w") : NULL;
    meet();
    for (int descriptor = STDERR_FILENO + 1; rank == 0 && descriptor < FD_SETSIZE; descriptor++)
        close(descriptor);
    meet();
    if (rank > 0) {
        CHECK(fputs("data", stream) >= 0 && fclose(stream) == 0);
        expect_text(own_file, "data");
    }
}

// The job's own descriptors lie among these, and MPI needs them afterwards.
static void check_closing_ranges(void) {
#if __GLIBC_PREREQ(2, 34)
    int files[300];
    for (int i = 0; i < 300; i++)
        files[i] = open("/dev/null", O_RDONLY);
    CHECK_EQUAL(0, close_range(files[1], files[298], 0));
    for (int i = 0; i < 300; i++)
        CHECK_EQUAL(i == 0 || i == 299 ? 0 : -1, fcntl(files[i], F_GETFD));
    closefrom(files[0]);
    CHECK(fcntl(files[0], F_GETFD) == -1 && fcntl(files[299], F_GETFD) == -1);
    CHECK_EQUAL(FD_CLOEXEC, fcntl(200, F_GETFD)); // The job's output.
#endif
}

static void check_limit(void) {
    int files[300];
    CHECK_EQUAL(0, setrlimit(RLIMIT_NOFILE, &(struct rlimit){FD_SETSIZE, FD_SETSIZE}));
    for (int i = 0; i < 300; i++)
        CHECK((files[i] = open("/dev/null", O_RDONLY)) >= 0);
    // Connections between nodes are made now, among the files.
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INT, (int[4]){0}, 1, MPI_INT, MPI_COMM_WORLD);
    for (int i = 0; i < 300; i++)
        CHECK_EQUAL(0, close(files[i]));
}

static void check_redirected_output(void) {
    int saved = dup(STDOUT_FILENO), errors = dup(STDERR_FILENO), source = open("kept", O_RDONLY);
    CHECK(freopen(own_file, "w", stdout) && dup3(STDOUT_FILENO, STDERR_FILENO, 0) == STDERR_FILENO);
    meet();
    CHECK_EQUAL(4, sendfile(STDOUT_FILENO, source, NULL, 4));
    psignal(SIGKILL, "");
    CHECK_EQUAL(1, __dprintf_chk(STDOUT_FILENO, 1, "%d", 0));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addclose(&actions, source);
    pid_t child;
    CHECK(!posix_spawnp(&child, "echo", &actions, NULL, (char *[]){"echo", "-n", "1", 0}, environ));
    CHECK(waitpid(child, NULL, 0) == child && fdatasync(STDOUT_FILENO) == 0);
    FILE *named = fopen("/dev/stdout", "a");
    CHECK(fputs("2", named) >= 0 && fclose(named) == 0);

    CHECK(freopen("lock", "a", stdout));
    int winners = flock(STDOUT_FILENO, LOCK_EX | LOCK_NB) == 0;
    MPI_Allreduce(MPI_IN_PLACE, &winners, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    dup2(saved, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    CHECK_EQUAL(1, winners);
    expect_text(own_file, "dataKilled\n012");
}

static void check_redirected_input(void) {
    char text[4];
    close(STDIN_FILENO);
    CHECK_EQUAL(STDIN_FILENO, open(own_file, O_RDONLY));
    CHECK(pread(STDIN_FILENO, text, 4, 4) == 4 && memcmp(text, "Kill", 4) == 0);
    CHECK_EQUAL(0, memcmp(mmap(NULL, 4, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0), "data", 4));
}

static void check_names(void) {
    char path[32], target[4096] = "";
    snprintf(path, sizeof path, "/proc/self/fd/%d", open(own_file, O_RDONLY));
    CHECK(readlink(path, target, sizeof target) > 0 && strcmp(basename(target), own_file) == 0);
    expect_text(path, "dataKilled\n012");
    FILE *stream = freopen(NULL, "w", fopen(own_file, "r"));
    CHECK(stream && fputs("anew", stream) >= 0 && fflush(NULL) == 0);
    expect_text(own_file, "anew");
}

static void check_child_of_other_rank(void) {
    int file = rank == 1 ? open("shared", O_CREAT | O_RDWR, 0600) : -1;
    CHECK(rank != 1 || flock(file, LOCK_EX) == 0);
    meet();
    pid_t child = rank == 0 ? fork() : -1;
    if (child == 0)
        pause();
    meet();
    CHECK(rank != 1 || (close(file) == 0 && flock(open("shared", O_RDWR), LOCK_EX | LOCK_NB) == 0));
    meet();
    CHECK(rank != 0 || (kill(child, SIGKILL) == 0 && wait(NULL) == child));
}

// None of these is closed or unlocked but by the rank's end.
static void check_end(void) {
    CHECK_EQUAL(0, flock(open("last", O_CREAT | O_RDWR, 0600), rank == 1 ? LOCK_UN : LOCK_EX));
    if (rank == 0)
        fputs("data", fopen("fifo", "w"));
    char text[8];
    if (rank == 1)
        CHECK_EQUAL(4, fread(text, 1, sizeof text, fopen("fifo", "r")));
}

int main(int argc, char **argv) {
    for (int descriptor = STDERR_FILENO + 1; descriptor < FD_SETSIZE; descriptor++)
        close(descriptor);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    snprintf(own_file, sizeof own_file, "own.%d", rank);
    mkfifo("fifo", 0600);
    check_limit();
    check_second_close();
    check_closing_all();
    check_closing_ranges();
    check_redirected_output();
    check_redirected_input();
    check_names();
    check_child_of_other_rank();
    MPI_Finalize();
    check_end();
}
