// SPDX-License-Identifier: GPL-3.0-or-later
// What the hardware allows, with two plain threads on two cores: the time to hand over one cache
// line, to meet at a barrier, to guard a page that one of them writes, to stream messages through a
// ring, and to copy a buffer on one core and, half each, on two.
#include "arch-cache.h"
#include "runtime/order.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum {
    LARGEST = 16 << 20,
    HANDOVERS = 20000,
    OPENINGS = 500,
    PAGE = 4096,
    BYTES_PER_SIZE = 64 << 20,
    BLOCK = 8,
    LINE = 64,
    RING_MESSAGES = 128,
    MESSAGE_BYTES = 1024,
    WINDOW = 64,
    WINDOWS = 200,
    LAG = 16, // In messages.
};

static _Alignas(128) struct message {
    _Alignas(LINE) _Atomic long number;
    char data[MESSAGE_BYTES];
} ring[RING_MESSAGES];

static _Alignas(128) _Atomic long baton;
static _Alignas(PAGE) char source[LARGEST], destination[LARGEST], guarded[PAGE];
static pthread_barrier_t together;
static cpu_set_t allowed;
static volatile size_t message_bytes = MESSAGE_BYTES; // So that the C library copies them.

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

static void bind_to_nth_processor(int n) {
    cpu_set_t one;
    CPU_ZERO(&one);
    for (int processor = 0; processor < CPU_SETSIZE; processor++)
        if (CPU_ISSET(processor, &allowed) && n-- == 0)
            CPU_SET(processor, &one);
    if (sched_setaffinity(0, sizeof one, &one) != 0) {
        perror("limits: this needs two processors");
        exit(EXIT_FAILURE);
    }
}

// Both threads call it before each use of the baton. Returns the time.
static double begin_together(void) {
    pthread_barrier_wait(&together);
    baton = 0;
    pthread_barrier_wait(&together);
    return microseconds();
}

// A poll that writes takes the line for itself, so that the answer needs no transfer of its own.
static void pass_baton(int thread, int by_writing) {
    double start = begin_together();
    for (long turn = thread; turn < HANDOVERS; turn += 2) {
        while ((by_writing ? atomic_fetch_add(&baton, 0) : baton) != turn) {
        }
        atomic_store_explicit(&baton, turn + 1, memory_order_release);
    }
    if (thread == 1)
        printf("cache-line,%s,64,%.5g\n", by_writing ? "by-writing" : "-",
               (microseconds() - start) / HANDOVERS);
}

static void await_baton(long least) {
    do
        hls_relax_processor();
    while (atomic_fetch_add(&baton, 0) < least);
}

static void meet(int thread) {
    double start = begin_together();
    for (long round = 1; round <= HANDOVERS; round++)
        if (++baton < 2 * round)
            await_baton(2 * round);
    if (thread == 1)
        printf("meeting,-,0,%.5g\n", (microseconds() - start) / HANDOVERS);
}

static void protect(int rights) {
    if (mprotect(guarded, PAGE, rights) != 0) {
        perror("limits: mprotect");
        exit(EXIT_FAILURE);
    }
}

// The least that a checked `single` does without protection keys. The other thread polls meanwhile.
static void open_page(int thread) {
    double start = begin_together();
    for (int i = 0; thread == 0 && i < OPENINGS; i++) {
        protect(PROT_READ | PROT_WRITE);
        guarded[0] = (char)i;
        protect(PROT_READ);
    }
    if (thread == 0) {
        printf("open-page,-,%d,%.5g\n", PAGE, (microseconds() - start) / OPENINGS);
        baton = 1;
    }
    while (baton == 0) {
    }
}

static void post(long number) {
    struct message *message = &ring[number % RING_MESSAGES];
    memcpy(message->data, source, message_bytes);
    atomic_store_explicit(&message->number, number, memory_order_release);
    for (size_t at = 0; at < sizeof *message; at += LINE)
        hls_claim_line((char *)&ring[(number + 2) % RING_MESSAGES] + at);
}

static const char *await(long number) {
    while (ring[number % RING_MESSAGES].number != number) {
    }
    return ring[number % RING_MESSAGES].data;
}

// As the stream of messages.c, whose sends are over at once. Each message is thus copied twice.
static void stream(int thread) {
    pthread_barrier_wait(&together);
    double start = microseconds();
    for (long first = WINDOW; first <= (long)WINDOWS * WINDOW; first += WINDOW) {
        if (thread == 1)
            await(first + LAG);
        for (long i = 0; i < WINDOW; i++) {
            if (thread == 0)
                post(first + i);
            else
                memcpy(destination + i * MESSAGE_BYTES, await(first + i), message_bytes);
        }
        if (thread == 1)
            baton = -first;
        while (baton != -first) {
        }
    }
    if (thread == 1)
        printf("ring,-,%d,%.5g\n", MESSAGE_BYTES, (microseconds() - start) / (WINDOWS * WINDOW));
}

static void copy_whole(size_t start, size_t bytes) {
    memcpy(destination + start, source + start, bytes);
}

// Every other block, so the bytes take twice the room.
static void copy_blocks(size_t start, size_t bytes) {
#pragma GCC unroll 8
    for (size_t at = 2 * start; at < 2 * (start + bytes); at += 2 * (size_t)BLOCK)
        memcpy(destination + at, source + at, BLOCK);
}

static void copy(int thread, int threads, size_t bytes, void (*method)(size_t, size_t)) {
    size_t share = thread < threads ? bytes / threads : 0;
    size_t copies = BYTES_PER_SIZE / bytes;
    pthread_barrier_wait(&together);
    double start = 0;
    for (size_t i = 0; i <= copies; i++) {
        if (i == 1) // The first copy warms the caches.
            start = microseconds();
        method(thread * share, share);
        __asm__ volatile("" : : "r"(destination), "r"(source) : "memory");
    }
    if (thread == 0)
        printf("%s,%d-core,%zu,%.5g\n", method == copy_whole ? "memcpy" : "strided", threads, bytes,
               (microseconds() - start) / (double)copies);
}

static void *run(void *argument) {
    int thread = argument != NULL;
    bind_to_nth_processor(thread);
    pass_baton(thread, 0);
    pass_baton(thread, 1);
    meet(thread);
    open_page(thread);
    stream(thread);
    copy(thread, 2, 1 << 20, copy_blocks);
    for (size_t bytes = 64 << 10; bytes <= LARGEST; bytes *= 4)
        for (int threads = 1; threads <= 2; threads++)
            copy(thread, threads, bytes, copy_whole);
    return NULL;
}

int main(void) {
    memset(source, 1, sizeof source);
    memset(destination, 2, sizeof destination);
    sched_getaffinity(0, sizeof allowed, &allowed);
    pthread_barrier_init(&together, NULL, 2);
    pthread_t second;
    if (pthread_create(&second, NULL, run, "second") != 0)
        return EXIT_FAILURE;
    run(NULL);
    pthread_join(second, NULL);
    return memcmp(source, destination, LARGEST) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
