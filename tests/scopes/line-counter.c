// SPDX-License-Identifier: GPL-3.0-or-later
// Stands in for libtsan, so that the tree built for ThreadSanitizer reports each access here. It
// counts the cache lines that ranks have in common during a series of operations.
//
// Meanwhile the ranks take turns, and each runs until it yields. So none waits long enough to
// sleep, as if each had a core, and the counts repeat. A line *crosses* when a rank touches it and
// only the other socket has a valid copy, or writes it while the other socket has one.
#include <assert.h>
#include <dlfcn.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MOST_RANKS = 128,
    WARM_UP = 16,
    OPERATIONS = 8,
    LINE = 64,
    TABLE = 1 << 15,
};

typedef unsigned __int128 rank_set;

static struct line {
    uintptr_t number;
    unsigned valid_sockets;
    rank_set users;
    rank_set readers[OPERATIONS];
    rank_set writers[OPERATIONS];
} lines[TABLE];

static int line_count, crossings[OPERATIONS];
static int ranks, finished;
static sem_t turns[MOST_RANKS];
static bool has_finished[MOST_RANKS];
static __thread __attribute__((tls_model("initial-exec"))) struct {
    bool takes_turns;
    int rank;
    int socket;
    int operation; // Negative in the warm-up.
} self;

static struct line *find_line(uintptr_t number) {
    size_t place = (number * 0x9e3779b97f4a7c15 >> 40) % TABLE;
    while (lines[place].number && lines[place].number != number)
        place = (place + 1) % TABLE;
    line_count += !lines[place].number;
    assert(line_count < TABLE);
    lines[place].number = number;
    return &lines[place];
}

static void touch(const volatile void *address, size_t bytes, bool writes) {
    uintptr_t start = (uintptr_t)address;
    if (!self.takes_turns || bytes == 0)
        return;
    for (uintptr_t number = start / LINE; number <= (start + bytes - 1) / LINE; number++) {
        struct line *line = find_line(number);
        unsigned here = 1U << self.socket;
        bool crosses = line->valid_sockets & ~here && (writes || !(line->valid_sockets & here));
        line->valid_sockets = writes ? here : line->valid_sockets | here;
        line->users |= (rank_set)1 << self.rank;
        if (self.operation < 0 || self.operation >= OPERATIONS)
            continue;
        (writes ? line->writers : line->readers)[self.operation] |= (rank_set)1 << self.rank;
        crossings[self.operation] += crosses;
    }
}

// The turns alternate between the sockets, which is the worst order for the traffic.
static void pass_turn(void) {
    int next = self.rank;
    do
        next = next < ranks / 2 ? next + ranks / 2 : (next + 1) % (ranks / 2);
    while (has_finished[next] && finished < ranks);
    sem_post(&turns[next]);
}

int sched_yield(void) {
    if (!self.takes_turns)
        return (int)syscall(SYS_sched_yield);
    pass_turn();
    sem_wait(&turns[self.rank]);
    return 0;
}

static int count_ranks(rank_set set) {
    return __builtin_popcountll((uint64_t)set) + __builtin_popcountll((uint64_t)(set >> 64));
}

// Each figure is the largest of all ranks, lines and operations.
static void print_counts(const char *name) {
    int most_written = 0, most_read = 0, most_writers = 0, most_crossings = 0;
    for (int operation = 0; operation < OPERATIONS; operation++) {
        int written[MOST_RANKS] = {0}, read[MOST_RANKS] = {0};
        for (const struct line *line = lines; line < lines + TABLE; line++) {
            if (count_ranks(line->users) < 2)
                continue;
            most_writers = MAX(most_writers, count_ranks(line->writers[operation]));
            for (int rank = 0; rank < ranks; rank++) {
                written[rank] += (int)(line->writers[operation] >> rank & 1);
                read[rank] += (int)(line->readers[operation] >> rank & 1);
                most_written = MAX(most_written, written[rank]);
                most_read = MAX(most_read, read[rank]);
            }
        }
        most_crossings = MAX(most_crossings, crossings[operation]);
    }
    dprintf(STDOUT_FILENO, "%s %d %d %d %d %d\n", name, ranks, most_written, most_read,
            most_writers, most_crossings);
}

// All ranks call this once. The lower half of them are on one socket.
void count_lines(const char *name, void (*operation)(void), int rank, int size) {
    static _Atomic int arrivals;
    assert(size <= MOST_RANKS && size % 2 == 0);
    sem_init(&turns[rank], 0, 0);
    if (++arrivals == size) {
        ranks = size;
        sem_post(&turns[0]);
    }
    sem_wait(&turns[rank]);
    self = (typeof(self)){true, rank, rank >= size / 2, -WARM_UP};
    for (; self.operation <= OPERATIONS; self.operation++)
        operation();
    self.takes_turns = false;
    has_finished[rank] = true;
    if (++finished == ranks) {
        print_counts(name);
        for (int other = 0; other < ranks; other++)
            sem_post(&turns[other]);
    } else {
        pass_turn();
    }
    sem_wait(&turns[rank]);
}

// What was linked with libtsan names these without a version, and would get glibc's oldest.
#define NEWEST(name, version)                                                                      \
    void *newest_##name(void *first, void *second, void *third) __asm__(#name);                    \
    void *newest_##name(void *first, void *second, void *third) {                                  \
        return ((typeof(newest_##name) *)dlvsym(RTLD_NEXT, #name, version))(first, second, third); \
    }

NEWEST(realpath, "GLIBC_2.3")
NEWEST(pthread_cond_init, "GLIBC_2.3.2")
NEWEST(pthread_cond_signal, "GLIBC_2.3.2")
NEWEST(pthread_cond_timedwait, "GLIBC_2.3.2")
NEWEST(pthread_cond_wait, "GLIBC_2.3.2")

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): these are libtsan's.
int atexit(void (*handler)(void)) {
    int __cxa_atexit(void (*)(void), void *, void *);
    return __cxa_atexit(handler, NULL, NULL);
}

void __tsan_init(void) {
}
void __tsan_func_entry(void) {
}
void __tsan_func_exit(void) {
}
void __tsan_atomic_signal_fence(void) {
}

void __tsan_atomic_thread_fence(void) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __tsan_read_range(void *address, size_t bytes) {
    touch(address, bytes, false);
}

void __tsan_write_range(void *address, size_t bytes) {
    touch(address, bytes, true);
}

void *memcpy(void *to, const void *from, size_t bytes) {
    touch(from, bytes, false);
    touch(to, bytes, true);
    return memmove(to, from, bytes);
}

#define PLAIN(bytes)                          \
    void __tsan_read##bytes(void *address) {  \
        touch(address, bytes, false);         \
    }                                         \
    void __tsan_write##bytes(void *address) { \
        touch(address, bytes, true);          \
    }

#define UPDATE(bits, name, built_in)                                                          \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *word, uint##bits##_t value) { \
        touch(word, sizeof *word, true);                                                      \
        return __atomic_##built_in(word, value, __ATOMIC_SEQ_CST);                            \
    }

#define COMPARE(bits, strength)                                                            \
    int __tsan_atomic##bits##_compare_exchange_##strength(                                 \
        uint##bits##_t *word, uint##bits##_t *expected, uint##bits##_t value) {            \
        touch(word, sizeof *word, true);                                                   \
        return __atomic_compare_exchange_n(word, expected, value, false, __ATOMIC_SEQ_CST, \
                                           __ATOMIC_SEQ_CST);                              \
    }

#define ATOMIC(bits)                                                  \
    uint##bits##_t __tsan_atomic##bits##_load(uint##bits##_t *word) { \
        touch(word, sizeof *word, false);                             \
        return __atomic_load_n(word, __ATOMIC_SEQ_CST);               \
    }                                                                 \
    UPDATE(bits, store, exchange_n)                                   \
    UPDATE(bits, exchange, exchange_n)                                \
    UPDATE(bits, fetch_add, fetch_add)                                \
    UPDATE(bits, fetch_sub, fetch_sub)                                \
    UPDATE(bits, fetch_and, fetch_and)                                \
    UPDATE(bits, fetch_or, fetch_or)                                  \
    COMPARE(bits, strong)                                             \
    COMPARE(bits, weak)

PLAIN(1)
PLAIN(2)
PLAIN(4)
PLAIN(8)
PLAIN(16)
ATOMIC(8)
ATOMIC(16)
ATOMIC(32)
ATOMIC(64)
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
