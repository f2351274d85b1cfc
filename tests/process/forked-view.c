// SPDX-License-Identifier: GPL-3.0-or-later
// A forked child keeps the HLS data as they were, however much there is and whatever it does first.
// One that calls exec copies none.
// ranks: 2
#include "tests/mpi/p2p/world.h"

#include <stdbool.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LARGE = 64 << 20,
    PAGE = 4096,
};

static int counter, untouched[1 << 20];
static char *table;
#pragma hls node(counter, untouched, table)

enum manner {
    PLAINLY,
    WITHOUT_DESCRIPTORS,
    AS_GRANDCHILD,
    AT_THE_LIMIT, // Of descriptors.
};

static _Noreturn void be_child(enum manner manner, size_t bytes, int before, int orders,
                               int answers) {
    dup2(orders, STDIN_FILENO);
    dup2(answers, STDOUT_FILENO);
    for (int descriptor = 3; manner == WITHOUT_DESCRIPTORS && descriptor < 200; descriptor++)
        close(descriptor);
    if (manner == AS_GRANDCHILD && fork() != 0)
        _exit(0);
    bool is_same;
    CHECK_EQUAL(1, read(STDIN_FILENO, &is_same, 1));
    is_same = counter == before && untouched[before * PAGE] == 0;
    for (size_t i = 0; i < bytes; i += PAGE)
        is_same &= table[i] == before;
    counter = -1;
    _exit(write(STDOUT_FILENO, &is_same, 1) != 1);
}

static void write_after_fork(enum manner manner, size_t bytes) {
#pragma hls single(table, counter)
    table = memset(malloc(bytes), ++counter, bytes);
    int orders[2], answers[2], before = counter;
    CHECK(pipe(orders) == 0 && pipe(answers) == 0);
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    bool is_limited = manner == AT_THE_LIMIT && rank == 1 && getenv("SITE"); // Threads share it.
    if (is_limited)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, limit.rlim_max});
    pid_t child = rank == 1 ? fork() : -1;
    if (is_limited)
        setrlimit(RLIMIT_NOFILE, &limit);
    if (child == 0)
        be_child(manner, bytes, before, orders[0], answers[1]);
    close(answers[1]);
#pragma hls single(table, counter, untouched)
    {
        untouched[counter++ * PAGE] = 1;
        memset(table, counter, bytes);
    }
    bool is_same = rank != 1;
    CHECK(rank != 1 || (write(orders[1], "", 1) == 1 && read(answers[0], &is_same, 1) == 1));
    CHECK(is_same && counter > 0);
    CHECK(rank != 1 || waitpid(child, NULL, 0) == child);
}

// It gets a few tries, since a child that is kept from running for long does copy.
static void execute(void) {
    struct rusage usage = {.ru_minflt = LARGE};
    for (int try = 0; try < 5 && usage.ru_minflt >= LARGE / PAGE / 2; try++) {
        pid_t child = fork();
        if (child == 0)
            _exit(execlp("true", "true", NULL));
        int status;
        CHECK(wait4(child, &status, 0, &usage) == child && status == 0);
    }
    CHECK(usage.ru_minflt < LARGE / PAGE / 2);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    write_after_fork(PLAINLY, PAGE);
    write_after_fork(PLAINLY, LARGE);
    execute();
    write_after_fork(WITHOUT_DESCRIPTORS, PAGE);
    write_after_fork(AT_THE_LIMIT, LARGE);
    write_after_fork(AS_GRANDCHILD, PAGE);
    return MPI_Finalize();
}
