// SPDX-License-Identifier: LGPL-3.0-or-later
// The ranks' changes to the address space, made where Open MPI's drivers hear of them. See
// runtime/network/unmapping.c.
#include "runtime/network/open-mpi/namespace.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/syscall.h>

static long call(long number, const long with[6]) {
    void *start = (void *)with[0];
    switch (number) {
    case SYS_mmap:
        return (long)mmap(start, with[1], (int)with[2], (int)with[3], (int)with[4], with[5]);
    case SYS_munmap:
        return munmap(start, with[1]);
    case SYS_mremap:
        return (long)mremap(start, with[1], with[2], (int)with[3], (void *)with[4]);
    case SYS_madvise:
        return madvise(start, with[1], (int)with[2]);
    case SYS_shmat:
        return (long)shmat((int)with[0], (void *)with[1], (int)with[2]);
    default:
        return shmdt(start);
    }
}

long change_mappings(long number, const long with[6], int *error) {
    adopt_thread(); // To find the size of a segment, Open MPI reads numbers.
    long result = call(number, with);
    if (result == -1)
        *error = errno;
    return result;
}
