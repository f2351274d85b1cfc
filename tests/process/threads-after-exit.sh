#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A rank's threads end with it, whatever they do or block. Other ranks can still call its code.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

build_main program -O1 -fno-builtin -include pthread.h -include sys/file.h <<'END'
    void put(const char *text) { FILE *file = fopen("status", "w"); fputs(text, file); fclose(file); }
    int answer(void) { return 42; }
    void *churn(void *unused) { for (;;) free(malloc(100000)); }
    void *tick(void *unused) {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, NULL);
        while (access("ended", F_OK) != 0)
            usleep(1000);
        put("running");
    }
    int (*borrowed)(void) = answer, lock = open("lock", O_CREAT | O_RDWR, 0600);
    pthread_t thread;
    if (rank == 1) {
        flock(lock, LOCK_EX);
        pthread_create(&thread, NULL, tick, NULL);
        pthread_create(&thread, NULL, churn, NULL);
        put("finished");
    }
    MPI_Bcast(&borrowed, sizeof borrowed, MPI_BYTE, 1, MPI_COMM_WORLD);
    MPI_Finalize();
    if (rank == 0 && flock(lock, LOCK_EX) == 0 && creat("ended", 0600) >= 0 && usleep(300000) == 0)
        printf("%d\n", borrowed());
    exit(0);
END
expect_status 0 hlsrun -n 2 ./program
expect_equal '42 finished' "$(cat out err) $(cat status)"

# Each expiry of such a timer starts a thread.
build_main ticking -O1 -include sys/file.h -include time.h <<'END'
    void expire(union sigval unused) {}
    int lock = open("lock", O_CREAT | O_RDWR, 0600);
    timer_t timer;
    if (rank == 1) {
        flock(lock, LOCK_EX);
        struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = expire};
        assert(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
        timer_settime(timer, 0, &(struct itimerspec){{0, 5000000}, {0, 200000000}}, NULL);
    }
    MPI_Finalize();
    if (rank == 0 && flock(lock, LOCK_EX) == 0 && system("ls /proc/$PPID/task >before") == 0)
        exit(system("sleep 0.5; ls /proc/$PPID/task >after"));
    exit(0);
END
expect_status 0 hlsrun -n 2 ./ticking
(($(wc -l <after) <= $(wc -l <before) + 1)) || fail "the timer of an ended rank starts threads"
