// SPDX-License-Identifier: GPL-3.0-or-later
// races CASE...: on two ranks with the library of tampering.c, each case does something to rank 1's
// copy of a table while or after it is merged, and prints whether the bytes are right.
#include "tables.h"
#include "window.h"

#include <dlfcn.h>
#include <linux/io_uring.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

enum {
    SIZE = 2 * MEBIBYTE,
    VICTIM = 1,
    OTHER_SEED = 999,
    SHORT_WAIT = 2000,
};
static const uint64_t NEWS = 0x1234567;

static int rank;
static uint64_t seed;
static struct window *window;
static struct {
    long process;
    struct window *window;
    char *table;
} victim;

// A barrier that leaves the cores to the helpers.
static void meet(void) {
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int has_met = 0; !has_met; usleep(500))
        MPI_Test(&request, &has_met, MPI_STATUS_IGNORE);
}

static char *shared_table(char *table, size_t size) {
    assert(becomes_shared(fill(table, size, seed), size, LONG_WAIT));
    meet();
    return table;
}

// Rank 0's is empty, so that nothing is merged before `begin_race`.
static char *prepare_race(void) {
    char *table = map_pages(SIZE);
    if (rank == VICTIM) {
        *window =
            (struct window){(uintptr_t)fill(table, SIZE, seed), .end = (uintptr_t)table + SIZE};
        victim = (typeof(victim)){getpid(), window, table};
    }
    MPI_Bcast(&victim, sizeof victim, MPI_BYTE, VICTIM, MPI_COMM_WORLD);
    return table;
}

static void begin_race(char *table) {
    meet();
    if (rank != VICTIM)
        fill(table, SIZE, seed);
}

static uint64_t *await_window(void) {
    struct window seen = {0};
    for (int waited = 0; !seen.open_at; waited++, usleep(1000)) {
        assert(waited < LONG_WAIT);
        assert(process_vm_readv((pid_t)victim.process, &(struct iovec){&seen, sizeof seen}, 1,
                                &(struct iovec){victim.window, sizeof seen}, 1, 0) > 0);
    }
    return (uint64_t *)seen.open_at;
}

static void end_race(void) {
    meet();
    if (rank == VICTIM)
        window->has_written = true;
    while (rank == VICTIM && !window->has_closed)
        usleep(1000);
}

static bool has_news(void) {
    end_race();
    return rank != VICTIM || *(volatile uint64_t *)window->open_at == NEWS;
}

static void *store(void *unused) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    *await_window() = NEWS;
    return unused;
}

static void *read_from_pipe(void *unused) {
    int ends[2];
    assert(pipe(ends) == 0 && write(ends[1], &NEWS, sizeof NEWS) > 0);
    assert(read(ends[0], await_window(), sizeof NEWS) == sizeof NEWS);
    return unused;
}

static bool race_thread(void *function(void *)) {
    pthread_t thread;
    begin_race(prepare_race());
    if (rank == VICTIM)
        assert(pthread_create(&thread, NULL, function, NULL) == 0 && !pthread_join(thread, NULL));
    return has_news();
}

static bool case_thread(void) {
    return race_thread(store);
}

static bool case_read(void) {
    return race_thread(read_from_pipe);
}

static bool case_receive(void) {
    char *table = prepare_race();
    char *message = rank == VICTIM ? NULL : fill(malloc(SIZE), SIZE, OTHER_SEED + seed);
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == VICTIM)
        MPI_Irecv(table, SIZE, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
    begin_race(table);
    if (rank != VICTIM && await_window())
        MPI_Send(message, SIZE, MPI_BYTE, VICTIM, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    end_race();
    return rank != VICTIM || holds(table, SIZE, OTHER_SEED + seed);
}

static bool case_peer(void) {
    begin_race(prepare_race());
    if (rank != VICTIM)
        assert(process_vm_writev((pid_t)victim.process, &(struct iovec){(void *)&NEWS, sizeof NEWS},
                                 1, &(struct iovec){await_window(), sizeof NEWS}, 1, 0) > 0);
    return has_news();
}

static bool case_window(void) {
    char *table = prepare_race();
    MPI_Win exposed;
    MPI_Win_create(table, SIZE, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed);
    begin_race(table);
    if (rank != VICTIM) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, VICTIM, 0, exposed);
        MPI_Put(&NEWS, 1, MPI_UINT64_T, VICTIM, (char *)await_window() - victim.table, 1,
                MPI_UINT64_T, exposed);
        MPI_Win_unlock(VICTIM, exposed);
    }
    MPI_Win_free(&exposed);
    return has_news();
}

static void read_into_fixed_buffer(int ring, const struct io_uring_params *layout, char *buffer) {
    int ends[2];
    assert(pipe(ends) == 0 && write(ends[1], &NEWS, sizeof NEWS) > 0);
    const int both = PROT_READ | PROT_WRITE;
    char *queue = mmap(NULL, PAGE, both, MAP_SHARED, ring, IORING_OFF_SQ_RING);
    struct io_uring_sqe *request = mmap(NULL, PAGE, both, MAP_SHARED, ring, IORING_OFF_SQES);
    *request = (struct io_uring_sqe){IORING_OP_READ_FIXED, .fd = ends[0], .addr = (uintptr_t)buffer,
                                     .len = sizeof NEWS};
    *(_Atomic unsigned *)(queue + layout->sq_off.tail) = 1;
    assert(syscall(SYS_io_uring_enter, ring, 1, 1, IORING_ENTER_GETEVENTS, NULL, 0) == 1);
}

// Other pages are shared all the same, on a kernel where that is safe.
static bool case_pinned(void) {
    char *table = map_pages(SIZE);
    struct io_uring_params layout = {0};
    int ring = (int)syscall(SYS_io_uring_setup, 1, &layout);
    assert(syscall(SYS_io_uring_register, ring, IORING_REGISTER_BUFFERS,
                   &(struct iovec){table, SIZE}, 1) == 0);
    fill(table, SIZE, seed);
    char *other = fill(map_pages(SIZE), SIZE, OTHER_SEED + seed);
    bool is_refused = getenv("RING_STOPS_SHARING") && !getenv("WITHOUT");
    assert(becomes_shared(other, SIZE, is_refused ? SHORT_WAIT : LONG_WAIT) != is_refused);
    becomes_shared(table, SIZE, getenv("WITHOUT") ? LONG_WAIT : 300);
    meet();
    read_into_fixed_buffer(ring, &layout, table);
    close(ring);
    return *(volatile uint64_t *)table == NEWS;
}

// With COLLISIONS, the fingerprint sees only the first page of a chunk.
static bool case_collision(void) {
    char *table = fill(map_pages(SIZE), SIZE, seed);
    for (size_t offset = PAGE; offset < SIZE; offset += 16 * PAGE)
        table[offset] = (char)rank;
    assert(becomes_shared(fill(map_pages(SIZE), SIZE, OTHER_SEED + seed), SIZE, LONG_WAIT));
    becomes_shared(table, SIZE, getenv("WITHOUT") ? LONG_WAIT : 300);
    meet();
    bool is_right = true;
    for (size_t offset = PAGE; offset < SIZE; offset += 16 * PAGE)
        is_right &= table[offset] == rank;
    return is_right;
}

// The child looks when every rank has given the table up.
static bool case_fork(void) {
    char *table = shared_table(map_pages(SIZE), SIZE);
    int ends[2], status;
    assert(pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0)
        _exit(close(ends[1]) != 0 || read(ends[0], &status, 1) != 1 || !holds(table, SIZE, seed) ||
              madvise(table, SIZE, MADV_DONTNEED) != 0 || !is_zero(table, SIZE));
    munmap(table, SIZE);
    meet();
    seed += OTHER_SEED;
    shared_table(map_pages(SIZE), SIZE);
    assert(write(ends[1], "", 1) == 1 && waitpid(child, &status, 0) == child);
    return status == 0;
}

static bool case_madvise(void) {
    const size_t quarter = SIZE / 4;
    char *table = shared_table(map_pages(SIZE), SIZE);
    table[quarter] = 1;
    mprotect(table + 3 * quarter, quarter, PROT_READ);
    int zeros = open("/dev/zero", O_RDONLY);
    return madvise(table + quarter, quarter, MADV_DONTNEED) == 0 &&
           syscall(SYS_madvise, table + 3 * quarter, quarter, MADV_DONTNEED) == 0 &&
           is_zero(table + quarter, quarter) && is_zero(table + 3 * quarter, quarter) &&
           read(zeros, table + 3 * quarter, 1) < 0 &&
           madvise(table + 2 * quarter, quarter, MADV_FREE) == 0 && holds(table, quarter, seed);
}

// It grows where it is, over addresses that had the pool's next pages, and then it must move.
static bool case_mremap(void) {
    const size_t half = SIZE / 2;
    char *table = shared_table(map_pages(SIZE), SIZE);
    if (mremap(table, SIZE, half, 0) != table || mremap(table, half, SIZE, 0) != table ||
        !is_zero(table + half, half))
        return false;
    mprotect(table + SIZE - PAGE, PAGE, PROT_NONE);
    char *moved = mremap(table, SIZE - PAGE, 2 * SIZE, MREMAP_MAYMOVE);
    return moved != MAP_FAILED && holds(moved, half, seed) && is_zero(moved + half, 3 * half) &&
           madvise(moved, half, MADV_DONTNEED) == 0 && is_zero(moved, half);
}

static bool has_clean_calloc(void) {
    bool is_clean = true;
    for (int i = 0; i < 64; i++)
        is_clean &= is_zero(calloc(1, SIZE / 16), SIZE / 16);
    return is_clean;
}

static bool case_realloc(void) {
    char *table = realloc(shared_table(malloc(SIZE), SIZE), 8 * SIZE);
    bool is_right = holds(table, SIZE, seed) && has_clean_calloc();
    table = realloc(table, PAGE);
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc)
    return is_right && holds(table, PAGE, seed);
}

static bool case_calloc(void) {
    free(shared_table(malloc(SIZE), SIZE));
    return has_clean_calloc();
}

// Small blocks are merged as a part of their allocator's mapping, and stay so when they are freed.
static bool case_reuse(void) {
    enum {
        SMALL = SIZE / 16,
        COUNT = 128
    };
    char *blocks[COUNT];
    for (int i = 0; i < COUNT; i++) {
        blocks[i] = aligned_alloc(PAGE, SMALL);
        for (size_t offset = 0; offset < SMALL; offset += PAGE)
            fill(blocks[i] + offset, PAGE, seed);
    }
    for (int turn = 0, shared = 0; shared < COUNT / 2; turn++, usleep(1000)) {
        assert(turn < LONG_WAIT);
        shared = turn % COUNT ? shared + (percent_shared(blocks[turn % COUNT], SMALL) > 0) : 0;
    }
    meet();
    for (int i = 0; i < COUNT; i++)
        free(blocks[i]);
    bool is_clean = true;
    for (int i = 0; i < COUNT / 2; i++)
        is_clean &= is_zero(calloc(2, SMALL), 2 * SMALL);
    return is_clean;
}

#define CASE(name) \
    { #name, case_##name }
static const struct {
    const char *name;
    bool (*is_right)(void);
} cases[] = {CASE(thread),  CASE(read),   CASE(receive),   CASE(peer),   CASE(window),
             CASE(pinned),  CASE(fork),   CASE(collision), CASE(mremap), CASE(madvise),
             CASE(realloc), CASE(calloc), CASE(reuse)};

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    window = dlsym(RTLD_DEFAULT, "window");
    assert(window);
    for (int i = 1; i < argc; i++) {
        for (size_t known = 0; known < sizeof cases / sizeof *cases; known++) {
            if (strcmp(argv[i], cases[known].name) != 0)
                continue;
            seed = i;
            int own = cases[known].is_right(), all;
            meet();
            MPI_Allreduce(&own, &all, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
            if (rank == 0)
                printf("%s %s\n", argv[i], all ? "right" : "wrong");
        }
    }
    return MPI_Finalize();
}
