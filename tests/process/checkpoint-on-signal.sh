#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A signal from outside reaches every rank that wants it, in time to save its work, as under mpirun.
# One that ends the job is named.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >saver.c <<'END'
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>
static sigset_t set;
static void hear(int number) {}
static void *await(void *unused) { sigwait(&set, &(int){0}); return NULL; }
int main(int argc, char **argv) {
    int rank;
    sigset_t before;
    sigemptyset(&set);
    sigaddset(&set, argv[1][0] == 's' ? SIGUSR1 : SIGTERM);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int saves = strcmp(argv[1], "none") && (strcmp(argv[1], "root") || rank == 0);
    if (saves)
        pthread_sigmask(SIG_BLOCK, &set, &before), signal(SIGTERM, hear);
    int descriptor = strcmp(argv[1], "signalfd") ? -1 : signalfd(-1, &set, 0);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        fclose(fopen("ready", "w"));
    while (!saves)
        pause();
    pthread_t thread;
    if (descriptor >= 0)
        read(descriptor, &(struct signalfd_siginfo){0}, sizeof(struct signalfd_siginfo));
    else if (argv[1][0] == 's')
        pthread_create(&thread, NULL, await, NULL), pthread_join(thread, NULL);
    else
        sigsuspend(&before);
    usleep(100000);
    fclose(fopen((char[]){'c', '.', '0' + rank, 0}, "w"));
    if (strcmp(argv[1], "root") == 0)
        _exit(0);
    return MPI_Finalize();
}
END
mpicc.openmpi -w saver.c -o saver -pthread

# expect_end WAY SIGNAL STATUS CHECKPOINTS
expect_end() {
    local -i job status=0
    rm -f ready c.*
    env --default-signal hlsrun -n 4 ./saver "$1" 2>err &
    job=$!
    until [[ -e ready ]]; do sleep 0.02; done
    kill "-$2" $job
    wait $job || status=$?
    expect_equal "$*" "$1 $2 $status $(find . -name 'c.*' | wc -l)"
}

ulimit -c 0
expect_end all TERM 0 4
expect_end root TERM 143 1
expect_end sigwait USR1 0 4
expect_end signalfd USR1 0 4
expect_end all INT 130 4
expect_end all HUP 129 4
expect_equal 'hlsrun: the job was killed by signal 1 (Hangup)' "$(cat err)"
expect_end none XCPU 152 0
expect_match '^hlsrun: the job was killed by signal 24 ' err

build_main broken <<'END'
    int ends[2];
    if (rank == 1 && pipe(ends) == 0 && close(ends[0]) == 0)
        return write(ends[1], "", 1);
END
expect_status 141 env --default-signal hlsrun -n 2 ./broken
expect_match '^hlsrun: rank 1 was killed by signal 13 ' err

# The job ends with the reader of its output, whatever the ranks do about SIGPIPE.
build_main endless -O1 <<'END'
    void save(int number) { _exit(creat("saved", 0600) < 0); }
    if (strcmp(argv[1], "ignore") == 0)
        signal(SIGPIPE, SIG_IGN);
    if (strcmp(argv[1], "save") == 0)
        signal(SIGTERM, save);
    MPI_Barrier(MPI_COMM_WORLD);
    for (;;)
        puts("line");
END
into_head() {
    env --default-signal hlsrun "$@" | head -n 1
    return "${PIPESTATUS[0]}"
}
for way in die ignore save; do
    for ranks in 1 3; do
        expect_status 141 into_head -n $ranks ./endless $way
        expect_equal 'line hlsrun: the job was killed by signal 13 (Broken pipe)' "$(cat out) $(cat err)"
    done
done
[[ -e saved ]] || fail "no rank got SIGTERM"

# A job that is stopping finds no reader for its last words, and still gives a reason.
build_main aborting <<<'printf("unfinished"), fflush(stdout), abort();'
exec {closed}> >(true)
wait $!
env --default-signal hlsrun -n 2 ./aborting 1>&"$closed" 2>err && fail "the job succeeded"
expect_match '^hlsrun: .* was killed by signal ' err

# A handler that has interrupted a write does not keep the other ranks from writing.
build_main interrupted -O1 -include poll.h <<'END'
    void stay(int number) { for (;;) pause(); }
    static char line[1 << 20] = {[sizeof line - 1] = '\n'};
    signal(SIGUSR1, stay);
    int first = getpid();
    MPI_Bcast(&first, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (rank == 0)
        return write(STDOUT_FILENO, line, sizeof line);
    while (poll(&(struct pollfd){STDOUT_FILENO, POLLOUT}, 1, 0) == 1)
        usleep(1000);
    kill(first, SIGUSR1);
    fputs("heard\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 7);
END
mkfifo unread
into_unread() { hlsrun "$@" 1<>unread; }
expect_status 7 into_unread -n 2 ./interrupted
expect_match '^heard$' err
