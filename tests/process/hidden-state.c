// SPDX-License-Identifier: GPL-3.0-or-later
// Each rank changes the C library's hidden state, all meet, and each finds its own.
// ranks: 1 4
#include "tests/check.h"

#include <getopt.h>
#include <locale.h>
#include <math.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int rank;
static volatile sig_atomic_t caught;

static void meet(void) {
    MPI_Barrier(MPI_COMM_WORLD);
}

static void check_generators(void) {
    CHECK_EQUAL(1804289383, rand());
    srand(rank + 7);
    srand48(rank);
    int first = rand();
    long second = lrand48();
    srand(rank + 7);
    srand48(rank);
    meet();
    CHECK_EQUAL(first, rand());
    CHECK_EQUAL(second, lrand48());
}

static void check_parsers(void) {
    char text[] = "a b", number[16];
    snprintf(number, sizeof number, "--level=%d", rank);
    char *arguments[] = {"program", "operand", "-vq", number, NULL};
    const struct option options[] = {{"level", required_argument, NULL, 'l'}, {0}};
    CHECK(strtok(text, " ") == text);
    for (const char *expected = "vql"; *expected; expected++) {
        CHECK_EQUAL(*expected, getopt_long(4, arguments, "qv", options, NULL));
        meet();
    }
    CHECK_EQUAL(rank, atoi(optarg));
    CHECK_EQUAL(-1, getopt_long(4, arguments, "qv", options, NULL));
    CHECK(strcmp(arguments[optind], "operand") == 0);
    CHECK(strtok(NULL, " ") == text + 2);
}

static void check_surroundings(void) {
    char name[32], folder[4096];
    snprintf(name, sizeof name, "ZONE-%d", rank);
    setenv("TZ", name, 1);
    mkdir(name, 0700);
    CHECK_EQUAL(0, chdir(name));
    umask(rank);
    setenv("LC_ALL", rank % 2 ? "C.UTF-8" : "C", 1);
    CHECK(setlocale(LC_ALL, ""));
    const char *digits = l64a(rank);
    const struct tm *local = localtime(&(time_t){0});
    CHECK(lgamma(rank % 2 ? -0.5 : 0.5) > 0);
    meet();
    CHECK(strcmp(getenv("TZ") ?: "", name) == 0);
    CHECK(strftime(folder, sizeof folder, "%s", local) == 1 && folder[0] == '0');
    CHECK_EQUAL(rank, a64l(digits));
    CHECK(strcmp(basename(getcwd(folder, sizeof folder)), name) == 0);
    CHECK_EQUAL(rank, umask(022));
    CHECK_EQUAL(rank % 2, MB_CUR_MAX > 1);
    CHECK_EQUAL(rank, local->tm_hour);
    CHECK_EQUAL(-3600 * rank, timezone);
    CHECK_EQUAL(rank % 2 ? -1 : 1, signgam);
}

static void count_signal(int number) {
    caught += number;
}

static void check_signals(void) {
    CHECK(signal(SIGUSR1, rank % 2 ? SIG_IGN : count_signal) == SIG_DFL);
    signal(SIGALRM, count_signal);
    alarm(100 + rank);
    meet();
    kill(getpid(), SIGUSR1);
    CHECK(alarm(0) > 90);
    meet();
    CHECK_EQUAL(rank % 2 ? 0 : SIGUSR1, caught);
    timer_t timer;
    caught = 0;
    CHECK_EQUAL(0, timer_create(CLOCK_MONOTONIC, NULL, &timer));
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000}, NULL);
    while (caught != SIGALRM)
        usleep(1000);
    int own = getpid(), first = own;
    MPI_Bcast(&first, 1, MPI_INT, 0, MPI_COMM_WORLD);
    CHECK_EQUAL(rank == 0, own == first);
}

static void *burn(void *unused) {
    struct timespec used = {0};
    while (used.tv_nsec < 300000000 && used.tv_sec == 0)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return unused;
}

// The rank's clock includes its own ended threads and no other rank's.
static void check_cpu_clock(void) {
    pthread_t thread;
    if (rank == 0) {
        pthread_create(&thread, NULL, burn, NULL);
        pthread_join(thread, NULL);
    }
    meet();
    clock_t whole = clock();
    struct timespec own;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
    long of_others = whole - (own.tv_sec * 1000000 + own.tv_nsec / 1000);
    CHECK_EQUAL(rank == 0, of_others > 0);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    CHECK_EQUAL('.', argv[0][0]++);
    check_generators();
    check_parsers();
    check_surroundings();
    check_signals();
    check_cpu_clock();
    return MPI_Finalize();
}
