// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/descriptors/clerks.h"

#include "runtime/descriptors/descriptors.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

struct clerk {
    sem_t has_task;
    int descriptor; // Where its table has the file in hand, or -1.
};

// A message of one byte, which carries a descriptor.
struct parcel {
    char byte;
    struct iovec part;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
};

static struct clerk *clerks;
static int clerk_count;
static int chute[2]; // A pair of sockets, in all tables.
static sem_t finished;

static void (*task)(struct clerk *clerk);
static int number;     // The task's descriptor.
static int file_flags; // Its FD_CLOEXEC.

static struct msghdr *wrap(struct parcel *parcel, int descriptor) {
    *parcel = (struct parcel){.part = {&parcel->byte, 1},
                              .message = {.msg_iov = &parcel->part,
                                          .msg_iovlen = 1,
                                          .msg_control = parcel->control,
                                          .msg_controllen = sizeof parcel->control}};
    struct cmsghdr header = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
    memcpy(mempcpy(parcel->control, &header, sizeof header), &descriptor, sizeof descriptor);
    return &parcel->message;
}

static void close_in_hand(struct clerk *clerk) {
    close(clerk->descriptor);
}

// To the first free number from the task's on.
static void move(struct clerk *clerk) {
    if (clerk->descriptor == number)
        return;
    int moved = fcntl(clerk->descriptor, file_flags ? F_DUPFD_CLOEXEC : F_DUPFD, number);
    close_in_hand(clerk);
    clerk->descriptor = moved;
}

static void receive(struct clerk *clerk) {
    struct parcel parcel;
    // After a failure the parcel still holds -1.
    (void)recvmsg(chute[1], wrap(&parcel, -1), file_flags ? MSG_CMSG_CLOEXEC : 0);
    memcpy(&clerk->descriptor, CMSG_DATA((struct cmsghdr *)parcel.control), sizeof(int));
    move(clerk);
}

static _Noreturn void *serve(void *argument) {
    struct clerk *clerk = argument;
    pthread_setname_np(pthread_self(), "clerk");
    for (;;) {
        TEMP_FAILURE_RETRY(sem_wait(&clerk->has_task));
        task(clerk);
        sem_post(&finished);
    }
}

static void hand_out(void (*given)(struct clerk *)) {
    task = given;
    for (int i = 0; i < clerk_count; i++)
        sem_post(&clerks[i].has_task);
}

static void wait_for_all(void) {
    for (int i = 0; i < clerk_count; i++)
        TEMP_FAILURE_RETRY(sem_wait(&finished));
}

void hls_clerks_start(void) {
    clerks = hls_allocate(hls_job->node_size + 1, sizeof *clerks);
    sem_init(&finished, false, 0);
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, chute) != 0)
        hls_stop(EXIT_FAILURE, "cannot make a socket: %s; raise 'ulimit -n'", strerror(errno));
}

void hls_hire_clerk(void) {
    struct clerk *clerk = &clerks[clerk_count++];
    sem_init(&clerk->has_task, false, 0);
    sigset_t mask = hls_block_signals();
    int error = pthread_create(&(pthread_t){0}, NULL, serve, clerk);
    if (error)
        hls_stop(EXIT_FAILURE, "cannot start a thread: %s; raise 'ulimit -u'", strerror(error));
    hls_restore_signals(&mask);
}

// Returns false if a table is full.
static bool agree_on_number(void) {
    for (;;) {
        int lowest = clerks[0].descriptor;
        for (int i = 0; i < clerk_count; i++) {
            lowest = MIN(lowest, clerks[i].descriptor);
            number = MAX(number, clerks[i].descriptor);
        }
        if (lowest < 0 || lowest == number)
            return lowest >= 0;
        hand_out(move);
        wait_for_all();
    }
}

int hls_clerks_file(int descriptor) {
    number = HLS_FIRST_DISTANT_DESCRIPTOR;
    file_flags = fcntl(descriptor, F_GETFD);
    hand_out(receive);
    struct parcel parcel;
    for (int i = 0; i < clerk_count; i++)
        if (TEMP_FAILURE_RETRY(sendmsg(chute[0], wrap(&parcel, descriptor), MSG_NOSIGNAL)) < 0)
            hls_stop(EXIT_FAILURE,
                     "cannot pass a connection to the node's ranks: %s; check that the program "
                     "replaces only its own descriptors",
                     strerror(errno));
    wait_for_all();
    close(descriptor);
    if (agree_on_number())
        return number;
    hand_out(close_in_hand);
    wait_for_all();
    return -1;
}

void hls_clerks_close(int descriptor) {
    for (int i = 0; i < clerk_count; i++)
        clerks[i].descriptor = descriptor;
    hand_out(close_in_hand);
    wait_for_all();
}
