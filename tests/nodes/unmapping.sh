#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Open MPI may keep buffers registered, and hears of each way in which a rank gives up memory.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"
need_hosts

# It does what the driver of an RDMA network does. Only a shared library may call dlmopen.
cat >driver.c <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>
static char *volatile watched;
char *watch(char *byte) {
    return __atomic_exchange_n(&watched, byte, __ATOMIC_SEQ_CST);
}
static void hear(char *start, size_t bytes, void *context, _Bool is_from_malloc) {
    if (watched >= start && watched < start + bytes)
        watched = NULL;
}
int start_driver(void) {
    void *library = dlmopen(2, "libmpi.so.40", RTLD_NOW | RTLD_NOLOAD); // 1 is the auditor's.
    void *(*create_cache)(char *, void *, void *) = dlsym(library, "mca_rcache_base_module_create");
    int (*listen)(void *, void *) = dlsym(library, "opal_mem_hooks_register_release");
    create_cache("none", NULL, NULL);
    return listen(hear, NULL) == 0 && *(int *)dlsym(library, "opal_leave_pinned") == 1;
}
END
cat >program.c <<'END'
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>
#define SIZE (1 << 20)
#define MAP(start, flags) mmap(start, SIZE, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0)
#define HEARD(name, take, give_up) \
    start = take, watch(start + SIZE / 2), give_up, printf("%s%s ", watch(NULL) ? "no-" : "", name)
char *watch(char *byte);
int start_driver(void);
char *volatile start;
int main(void) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0 && start_driver()) {
        HEARD("munmap", MAP(NULL, 0), munmap(start, SIZE));
        HEARD("mmap", MAP(NULL, 0), MAP(start, MAP_FIXED));
        HEARD("mremap", MAP(NULL, 0), mremap(start, SIZE, 4096, 0));
        HEARD("madvise", MAP(NULL, 0), madvise(start, SIZE, MADV_DONTNEED));
        HEARD("advice", MAP(NULL, 0), madvise(start, SIZE, MADV_WILLNEED));
        int segment = shmget(IPC_PRIVATE, SIZE, 0600);
        HEARD("shmdt", shmat(segment, NULL, 0), (shmctl(segment, IPC_RMID, NULL), shmdt(start)));
        HEARD("free", malloc(64 * SIZE), free(start));
        mallopt(M_MMAP_MAX, 0);
        mallopt(M_TRIM_THRESHOLD, SIZE);
        HEARD("brk", (char *)malloc(256 * SIZE) + 128 * SIZE, free(start - 128 * SIZE));
        errno = 0;
        assert(munmap((void *)1, 1) == -1 && errno == EINVAL);
        int status;
        if (fork() == 0)
            _exit(munmap(MAP(NULL, 0), SIZE));
        assert(wait(&status) > 0 && status == 0);
    }
    if (rank == 0)
        puts("done");
    return MPI_Finalize();
}
END
gcc -shared -fPIC driver.c -o libdriver.so -ldl
hlscc program.c -o program -L. -ldriver -Wl,-rpath,"$PWD"

expect_equal 'munmap mmap mremap madvise no-advice shmdt free brk done' \
    "$(on_hosts 2+1 --share-lib libdriver.so ./program)"
# It replaces pages behind the C library's back, so the caches stay off.
expect_equal 'done' "$(on_hosts 2+1 --auto-share --share-lib libdriver.so ./program)"
