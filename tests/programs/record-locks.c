// SPDX-License-Identifier: GPL-3.0-or-later
// The locks of fcntl and lockf belong to a rank as they do to a process, which SQLite relies on.
// ranks: 2
#include "tests/check.h"

#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

static int rank, file;

static int set_lock(int descriptor, short type, off_t start) {
    return fcntl(descriptor, F_SETLK,
                 &(struct flock){.l_type = type, .l_start = start, .l_len = 1});
}

// Rank 1 looks at what rank 0 holds.
static void expect_lock(short type, off_t start) {
    MPI_Barrier(MPI_COMM_WORLD);
    struct flock found = {.l_type = F_WRLCK, .l_start = start, .l_len = 1};
    CHECK_EQUAL(0, fcntl(file, F_GETLK, &found));
    CHECK_EQUAL(rank == 1 ? type : F_UNLCK, found.l_type);
    if (rank == 1 && type != F_UNLCK)
        CHECK(set_lock(file, F_WRLCK, start) == -1 && (errno == EAGAIN || errno == EACCES));
    MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    file = open("data", O_CREAT | O_RDWR, 0600);
    int reader = open("data", O_RDONLY);
    CHECK(set_lock(reader, F_WRLCK, 0) == -1 && errno == EBADF);

    CHECK(rank == 1 || set_lock(reader, F_RDLCK, 0) == 0);
    expect_lock(F_RDLCK, 0);
    CHECK(rank == 1 || set_lock(file, F_WRLCK, 0) == 0);
    expect_lock(F_WRLCK, 0);
    CHECK(rank == 0 || close(reader) == 0);
    expect_lock(F_WRLCK, 0);
    CHECK(rank == 1 || close(reader) == 0);
    expect_lock(F_UNLCK, 0);

    lseek(file, 5, SEEK_SET);
    CHECK(rank == 1 || lockf(file, F_LOCK, 1) == 0);
    expect_lock(F_UNLCK, 0);
    expect_lock(F_WRLCK, 5);
    CHECK_EQUAL(rank == 1 ? -1 : 0, lockf(file, F_TEST, 1));
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK(rank == 1 || fclose(fopen("data", "r")) == 0);
    expect_lock(F_UNLCK, 5);

    // Rank 1 gets the lock when rank 0 has exited.
    CHECK(rank == 1 || lockf(file, F_TLOCK, 1) == 0);
    expect_lock(F_WRLCK, 5);
    MPI_Finalize();
    return lockf(file, F_LOCK, 1);
}
