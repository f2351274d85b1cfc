// SPDX-License-Identifier: LGPL-3.0-or-later
// The functions that the program would have called without this library.
#pragma once

#include <malloc.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <unistd.h>

#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

// These are known from the first call of malloc, which may come before any constructor.
extern struct allocator {
    typeof(malloc) *malloc;
    typeof(free) *free;
    typeof(calloc) *calloc;
    typeof(realloc) *realloc;
    typeof(memalign) *memalign;
    typeof(aligned_alloc) *aligned_alloc;
    typeof(posix_memalign) *posix_memalign;
    typeof(malloc_usable_size) *malloc_usable_size;
    bool is_glibc;
} next_allocator;

#define ALLOCATOR(function)                                                               \
    (__builtin_expect(!next_allocator.function, false) ? find_next_allocator() : (void)0, \
     next_allocator.function)

void find_next_allocator(void);

// Another library's constructor may call these before ours has run.
extern struct readers {
    typeof(read) *read;
    typeof(pread) *pread;
    typeof(fread) *fread;
} next_readers;

#define NEXT(function)                                                              \
    (__builtin_expect(!next_readers.function, false) ? find_next_calls() : (void)0, \
     next_readers.function)

// A system call that the program has asked for, or that we make on its behalf.
struct call {
    long number;
    long arguments[6];
    bool is_direct; // It came through syscall(), so it must not meet the hooks on mmap again.
};

// Returns -errno for a failure. It goes through the C library, where MPI may have put hooks that
// keep its list of registered memory true.
long pass_on(struct call call);

#define PASS_ON(like, number, ...) pass_on((struct call){number, {__VA_ARGS__}, (like).is_direct})

void find_next_calls(void);
