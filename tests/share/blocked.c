// SPDX-License-Identifier: GPL-3.0-or-later
// Threads wait in system calls while the process is stopped for merges, and then print whether
// their calls have ended as they would have anyway.
#include "tables.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>

enum {
    SIZE = MEBIBYTE,
    SIGNALS_PER_MERGE = 50
};

static int go[2], full[2], sockets[2], half[2], late[2];
static char *data, *target;
static _Atomic int signals, timeouts;
static _Atomic bool is_over;

static bool call_epoll(void) {
    int set = epoll_create1(0);
    epoll_ctl(set, EPOLL_CTL_ADD, go[0], &(struct epoll_event){.events = EPOLLIN});
    return epoll_wait(set, &(struct epoll_event){0}, 1, -1) == 1;
}

static bool call_timed_epoll(void) {
    int set = epoll_create1(0);
    for (; !is_over; timeouts++)
        if (epoll_wait(set, &(struct epoll_event){0}, 1, 200) != 0)
            return false;
    return true;
}

static bool call_sigwaitinfo(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    return sigwaitinfo(&set, NULL) == SIGUSR1;
}

static bool call_write(void) {
    return write(full[1], data, SIZE) == SIZE;
}

static bool call_writev(void) {
    struct iovec parts[] = {{data, 100}, {data + 100, SIZE - 100}};
    return writev(sockets[1], parts, 2) == SIZE;
}

static bool call_recv(void) {
    char both[2];
    return recv(half[0], both, 2, MSG_WAITALL) == 2 && memcmp(both, "ab", 2) == 0;
}

static bool call_poll(void) {
    return poll(&(struct pollfd){go[0], .events = POLLIN}, 1, 2 * LONG_WAIT) == 1;
}

static bool call_sleep(void) {
    while (!is_over)
        if (usleep(100000) != 0)
            return false;
    return true;
}

static bool call_read(void) {
    return read(late[0], target, 4) == 4 && memcmp(target, "late", 4) == 0;
}

#define CALL(name) \
    { #name, call_##name, 0, false }
static struct call {
    const char *name;
    bool (*function)(void);
    pthread_t thread;
    bool is_right;
} calls[] = {CALL(epoll), CALL(timed_epoll), CALL(sigwaitinfo), CALL(write), CALL(writev),
             CALL(recv),  CALL(poll),        CALL(sleep),       CALL(read)};
static struct call *const end = calls + sizeof calls / sizeof *calls;

static void *run(void *argument) {
    struct call *call = argument;
    call->is_right = call->function();
    if (call->function == call_write || call->function == call_writev)
        close(call->function == call_write ? full[1] : sockets[1]);
    return NULL;
}

static void count_signal(int number) {
    // NOLINTNEXTLINE(bugprone-signal-handler): SIGRTMIN only reads a variable.
    signals += number == SIGRTMIN ? 1 : 1000000;
}

static bool drains(int file) {
    char *copy = map_pages(SIZE);
    size_t done = 0;
    for (ssize_t size; (size = read(file, copy + done, SIZE - done)) > 0;)
        done += size;
    return done == SIZE && holds(copy, SIZE, 0);
}

int main(void) {
    assert(pipe(go) == 0 && pipe(full) == 0 && pipe(late) == 0);
    assert(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) == 0);
    assert(socketpair(AF_UNIX, SOCK_STREAM, 0, half) == 0 && write(half[1], "a", 1) == 1);
    data = fill(map_pages(SIZE), SIZE, 0);
    target = map_pages(SIZE);
    sigset_t all, own;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &own);
    for (struct call *call = calls; call < end; call++)
        assert(pthread_create(&call->thread, NULL, run, call) == 0);
    sigaddset(&own, SIGUSR1);
    pthread_sigmask(SIG_SETMASK, &own, NULL);
    signal(SIGRTMIN, count_signal);
    signal(SIGCHLD, count_signal);
    usleep(100000);

    // Stops keep coming, so a time limit that began anew with each would not be reached.
    int seed = 1;
    for (; seed < 4 || (timeouts == 0 && !getenv("WITHOUT")); seed++) {
        assert(seed < 200);
        fill(map_pages(SIZE), SIZE, seed);
        char *table = fill(seed == 1 ? target : map_pages(SIZE), SIZE, seed);
        for (int i = 0; i < SIGNALS_PER_MERGE; i++, usleep(200))
            sigqueue(getpid(), SIGRTMIN, (union sigval){0});
        assert(becomes_shared(table, SIZE, LONG_WAIT));
    }

    is_over = true;
    assert(write(go[1], "", 1) == 1 && write(half[1], "b", 1) == 1 &&
           write(late[1], "late", 4) == 4);
    kill(getpid(), SIGUSR1);
    printf("data %s\n", drains(full[0]) & drains(sockets[0]) ? "right" : "wrong");
    for (struct call *call = calls; call < end; call++) {
        pthread_join(call->thread, NULL);
        printf("%s %s\n", call->name, call->is_right ? "right" : "wrong");
    }
    printf("signals %s\n", signals == (seed - 1) * SIGNALS_PER_MERGE ? "right" : "wrong");
    printf("wait %s\n", wait(NULL) < 0 && errno == ECHILD ? "right" : "wrong");
}
