// SPDX-License-Identifier: GPL-3.0-or-later
// With every block placed, malloc and its kin behave as in glibc, in threads and children too.
// ranks: 1 3
// flags: -fno-builtin
// hlsrun: --auto-place high_bw:0
#include "tests/check.h"

#include <errno.h>
#include <malloc.h>
#include <mpi.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile size_t huge = SIZE_MAX / 2, odd = 24, none = 0;

static void check_aligned(size_t alignment, void *block) {
    CHECK(block && (uintptr_t)block % alignment == 0);
    errno = EDOM;
    free(block);
    CHECK_EQUAL(EDOM, errno);
}

static void *check_edges(void *from_other_thread) {
    free(from_other_thread);
    for (size_t size = 0; size < 40; size++)
        check_aligned(16, malloc(size));
    check_aligned(16, realloc(NULL, none));
    check_aligned(32, memalign(odd, 1));
    check_aligned(1 << 21, aligned_alloc(1 << 21, none));
    check_aligned(4096, valloc(1));
    check_aligned(4096, pvalloc(1));
    CHECK(!realloc(malloc(1), none));
    CHECK(!memalign(huge + 2, 1) && errno == EINVAL);
    CHECK(!calloc(huge + 2, 2) && errno == ENOMEM);
    char *text = strdup("text");
    CHECK_EQUAL(EINVAL, posix_memalign((void **)&text, odd, 1));
    CHECK_EQUAL(ENOMEM, posix_memalign((void **)&text, 64, huge));
    char *volatile same = text;
    CHECK(!reallocarray(same, huge + 2, 2) && errno == ENOMEM);
    CHECK(strcmp(text, "text") == 0);
    return text;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    pthread_t thread;
    void *block;
    pthread_create(&thread, NULL, check_edges, check_edges(NULL));
    pthread_join(thread, &block);
    pid_t child = fork();
    if (child == 0)
        _exit(!check_edges(block));
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    return MPI_Finalize();
}
