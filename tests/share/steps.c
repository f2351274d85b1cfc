// SPDX-License-Identifier: GPL-3.0-or-later
// steps STEP...: a program for the tests to steer. It fails if a table ever has a wrong byte.
//
// A process shares its own equal tables too, so most steps need no second rank.
#include "tables.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

enum {
    SIZE = 2 * MEBIBYTE,
    SHORT_WAIT = 400,
    ROW = 8000,
    ROWS = 1200,
    MOST_TABLES = 64,
    USER_MODE_ONLY = 1,
    REGISTER_BUFFERS = 0,
    PIDFD_OPEN = 434,
    PROCESS_MADVISE = 440,
    IO_URING_SETUP = 425,
    IO_URING_REGISTER = 427,
};

static char *tables[MOST_TABLES];
static int table_count, file;
static _Alignas(PAGE) char statics[SIZE];

static char *add_pair(void) {
    assert(table_count < MOST_TABLES);
    fill(malloc(SIZE), SIZE, table_count);
    tables[table_count] = fill(malloc(SIZE), SIZE, table_count);
    return tables[table_count++];
}

static void step_share(void) {
    assert(becomes_shared(add_pair(), SIZE, LONG_WAIT));
}

static void step_fail(void) {
    assert(!becomes_shared(add_pair(), SIZE, SHORT_WAIT));
}

static void step_await(void) {
    assert(becomes_shared(tables[table_count - 1], SIZE, LONG_WAIT));
}

static void step_many(void) {
    while (table_count < MOST_TABLES / 2)
        add_pair();
}

// Says so in a file, and goes on when the test removes that.
static void step_pause(void) {
    FILE *note = fopen("pausing", "w");
    assert(note && fprintf(note, "%d\n", getpid()) > 0 && fclose(note) == 0);
    assert(rename("pausing", "paused") == 0);
    while (access("paused", F_OK) == 0)
        usleep(5000);
}

static void step_direct(void) {
    assert((file = open("direct", O_RDWR | O_CREAT | O_DIRECT, 0600)) >= 0);
}

static void step_userfaultfd(void) {
    assert((file = (int)syscall(SYS_userfaultfd, USER_MODE_ONLY)) >= 0);
}

// Each stop makes this call begin its time limit anew, so stops in vain must become rare.
static void step_timeout(void) {
    sigset_t none;
    sigemptyset(&none);
    assert(sigtimedwait(&none, NULL, &(struct timespec){2, 200000000}) < 0 && errno == EAGAIN);
}

static void step_memory(void) {
    assert((file = open("/proc/self/mem", O_RDWR)) >= 0);
}

static void step_pin(void) {
    assert((file = (int)syscall(IO_URING_SETUP, 1, (long[32]){0})) >= 0);
    char *table = map_pages(SIZE);
    assert(syscall(IO_URING_REGISTER, file, REGISTER_BUFFERS, &(struct iovec){table, SIZE}, 1) ==
           0);
    fill(table, SIZE, 600);
    fill(map_pages(SIZE), SIZE, 600);
}

// Where the kernel allows it.
static void step_advise(void) {
    char *one = fill(map_pages(SIZE), SIZE, 700), *other = fill(map_pages(SIZE), SIZE, 700);
    assert(becomes_shared(one, SIZE, LONG_WAIT) && becomes_shared(other, SIZE, LONG_WAIT));
    long done = syscall(PROCESS_MADVISE, syscall(PIDFD_OPEN, getpid(), 0),
                        &(struct iovec){one, SIZE}, 1, MADV_DONTNEED, 0);
    assert(done < 0 ? holds(one, SIZE, 700) : done == SIZE && is_zero(one, SIZE));
}

// jemalloc shrinks a block without telling free, and gives the rest to another.
static void step_shrink(void) {
    size_t (*resize)(void *, size_t, size_t, int) = dlsym(RTLD_DEFAULT, "xallocx");
    char *one = fill(malloc(SIZE), SIZE, 800), *other = fill(malloc(SIZE), SIZE, 800);
    assert(becomes_shared(one, SIZE, LONG_WAIT) && becomes_shared(other, SIZE, LONG_WAIT));
    assert(resize(one, SIZE / 16, 0, 0) == SIZE / 16);
    char *neighbour = NULL;
    for (int tries = 0; neighbour < one || neighbour >= one + SIZE; tries++) {
        assert(tries < 1000);
        neighbour = fill(malloc(SIZE / 16), SIZE / 16, 801);
    }
    free(one);
    assert(holds(neighbour, SIZE / 16, 801));
}

#ifdef OWN_CALLS
long discard(void *pages, size_t size) {
    long result = SYS_madvise;
    __asm__ volatile("syscall"
                     : "+a"(result)
                     : "D"(pages), "S"(size), "d"(MADV_DONTNEED)
                     : "rcx", "r11");
    return result;
}
#endif

static void step_close(void) {
    close(file);
}

static void step_lock(void) {
    assert(mlockall(MCL_FUTURE | MCL_ONFAULT) == 0);
}

static void step_mappings(void) {
    char limit[32] = "";
    assert(read(open("/proc/sys/vm/max_map_count", O_RDONLY), limit, sizeof limit - 1) > 0);
    for (long i = 0; i < strtol(limit, NULL, 10) / 2; i++)
        (void)mmap(NULL, PAGE, i % 2 ? PROT_READ : PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

// Waits for the other rank, which has its own copy until it too has come this far.
static void step_meet(void) {
    static int meetings;
    struct stat status = {0};
    int marks = open("meetings", O_WRONLY | O_CREAT | O_APPEND, 0600);
    assert(write(marks, "", 1) == 1);
    for (meetings++; fstat(marks, &status) == 0 && status.st_size < 2L * meetings;)
        usleep(5000);
}

// These three need a second rank. What a rank has allocated before must not matter.
static void step_heap(void) {
    free(fill(malloc(8 * SIZE), PAGE, 0));
    for (int i = 0; i < getpid() % 7; i++)
        fill(malloc(5000 + getpid() % 1000), PAGE, 0);
    assert(becomes_shared(fill(malloc(SIZE + 8), SIZE + 8, 100), SIZE, LONG_WAIT));
}

static void step_static(void) {
#pragma omp parallel for num_threads(3)
    for (size_t i = 0; i < SIZE / sizeof(void *); i++)
        ((const void **)statics)[i] = i % 2 ? (const void *)step_heap : statics + i;
    assert(becomes_shared(statics + SIZE / 4, SIZE / 2, LONG_WAIT));
}

static void step_rows(void) {
    static char *rows[ROWS];
    for (int row = 0; row < ROWS; row++)
        rows[row] = fill(malloc(ROW), ROW, 200 + row);
    for (int row = ROWS / 4; row < ROWS - 16; row += 8)
        assert(becomes_shared(rows[row], PAGE, LONG_WAIT));
    step_meet();
    for (int row = 0; row < ROWS; row += 2)
        free(rows[row]);
    for (int row = 1; row < ROWS; row += 2) {
        assert(malloc_usable_size(rows[row]) >= ROW);
        assert(holds(realloc(rows[row], 2 * ROW), ROW, 200 + row));
    }
}

static void step_zeros(void) {
    char *table = map_pages(SIZE);
    unsigned char resident = 1;
    for (size_t offset = 0; offset < SIZE; offset += PAGE)
        ((volatile char *)table)[offset] = 0;
    for (int waited = 0; mincore(table, PAGE, &resident) == 0 && resident & 1; waited += 5) {
        assert(waited < LONG_WAIT);
        usleep(5000);
    }
    assert(is_zero(table, SIZE));
}

static bool find_pool(char *line, int size) {
    FILE *maps = fopen("/proc/self/maps", "r");
    bool has_found = false;
    while (!has_found && fgets(line, size, maps))
        has_found = strstr(line, "hlsshare-pool");
    fclose(maps);
    return has_found;
}

// When all of an extent is overwritten, the process must let go of it. The mappings are then in
// pieces, which mremap must not mind.
static void step_rewrite(void) {
    char *one = fill(map_pages(2 * SIZE), SIZE, 300), *other = fill(map_pages(SIZE), SIZE, 300);
    char line[256];
    assert(becomes_shared(one, SIZE, LONG_WAIT) && becomes_shared(other, SIZE, LONG_WAIT));
    fill(one, SIZE, 301);
    fill(other, SIZE, 301);
    assert(becomes_shared(one, SIZE, LONG_WAIT) && becomes_shared(other, SIZE, LONG_WAIT));
    fill(one, SIZE, 302);
    fill(other, SIZE, 303);
    for (int waited = 0; find_pool(line, sizeof line); waited += 5, usleep(5000))
        assert(waited < LONG_WAIT);
    one = mremap(one, 2 * SIZE, 4 * SIZE, MREMAP_MAYMOVE);
    assert(one != MAP_FAILED && is_zero(one + SIZE, 3 * SIZE));
    assert(holds(one, SIZE, 302) && holds(other, SIZE, 303));
}

// A gap that the program has made stays free while the helper takes up new tables.
static void step_gap(void) {
    char *gap = map_pages(16 * SIZE);
    char *one = map_pages(SIZE), *other = map_pages(SIZE);
    // Filled from the top, the smaller gaps above are used up once a page lands below.
    while ((char *)map_pages(PAGE) > gap) {
    }
    munmap(gap, 16 * SIZE);
    fill(other, SIZE, 500);
    assert(becomes_shared(fill(one, SIZE, 500), SIZE, LONG_WAIT));
    assert(mmap(gap, 16 * SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
                0) == gap);
}

// Writes over one table of a pair, and to every descriptor.
static void step_stray(void) {
    char *one = fill(map_pages(SIZE), SIZE, 400), *other = fill(map_pages(SIZE), SIZE, 400);
    char line[256];
    assert(becomes_shared(one, SIZE, LONG_WAIT) && becomes_shared(other, SIZE, LONG_WAIT));
    assert(find_pool(line, sizeof line) && strstr(line, " rw-p "));
    memset(one, 1, SIZE);
    for (int descriptor = STDERR_FILENO + 1; descriptor < 1024; descriptor++)
        assert(fcntl(descriptor, F_GET_SEALS) < 0);
    assert(holds(other, SIZE, 400));
}

#define STEP(name) \
    { #name, step_##name }
static const struct {
    const char *name;
    void (*take)(void);
} steps[] = {STEP(share),    STEP(fail),   STEP(await),       STEP(many),    STEP(pause),
             STEP(close),    STEP(direct), STEP(userfaultfd), STEP(lock),    STEP(heap),
             STEP(static),   STEP(rows),   STEP(zeros),       STEP(rewrite), STEP(stray),
             STEP(mappings), STEP(meet),   STEP(timeout),     STEP(gap),     STEP(memory),
             STEP(pin),      STEP(advise), STEP(shrink)};

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        size_t step = 0;
        while (strcmp(argv[i], steps[step].name) != 0)
            assert(++step < sizeof steps / sizeof *steps);
        steps[step].take();
        for (int table = 0; table < table_count; table++)
            assert(holds(tables[table], SIZE, table));
    }
    puts("done");
}
