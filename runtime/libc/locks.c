// SPDX-License-Identifier: LGPL-3.0-or-later
// File locks. The kernel gives these to the process, so they would not keep ranks apart. Instead
// a rank opens each file that it locks once more, and the locks belong to that open file.
#include "runtime/libc/state.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct holder {
    dev_t device;
    ino_t inode;
    int descriptor;
    struct holder *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct holder *_Atomic holders;

static bool holds(const struct holder *holder, const struct stat *file) {
    return holder->device == file->st_dev && holder->inode == file->st_ino;
}

// The rank may later lock the file through a descriptor with other rights.
static int open_again(int descriptor) {
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    int again = open(path, O_RDWR | O_CLOEXEC);
    return again >= 0 ? again : fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

static int holder_for(int descriptor, const struct stat *file) {
    pthread_mutex_lock(&lock);
    struct holder *holder = holders;
    while (holder && !holds(holder, file))
        holder = holder->next;
    int result = holder ? holder->descriptor : open_again(descriptor);
    if (!holder && result >= 0) {
        holder = hls_allocate(1, sizeof *holder);
        *holder = (struct holder){file->st_dev, file->st_ino, result, holders};
        holders = holder;
    }
    pthread_mutex_unlock(&lock);
    return result;
}

int lock_file(int descriptor, int command, struct flock *request) {
    struct stat file;
    if (rank.is_forked || fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return fcntl(descriptor, command, request);
    int useless_access = request->l_type == F_WRLCK ? O_RDONLY : O_WRONLY;
    if (command != F_GETLK && request->l_type != F_UNLCK &&
        (fcntl(descriptor, F_GETFL) & O_ACCMODE) == useless_access)
        return fail_with(EBADF);
    int holder = holder_for(descriptor, &file);
    if (holder < 0)
        return -1;
    struct flock own = *request;
    own.l_pid = 0;
    if (own.l_whence == SEEK_CUR) {
        own.l_whence = SEEK_SET;
        own.l_start += lseek(descriptor, 0, SEEK_CUR);
    }
    if (command != F_GETLK)
        return fcntl(holder, command == F_SETLK ? F_OFD_SETLK : F_OFD_SETLKW, &own);
    if (fcntl(holder, F_OFD_GETLK, &own) != 0)
        return -1;
    if (own.l_type != F_UNLCK)
        *request = own;
    request->l_type = own.l_type;
    return 0;
}

HLS_EXPORT int OWN(lockf)(int descriptor, int command, off_t size) {
    struct flock request = {
        .l_type = command == F_ULOCK ? F_UNLCK : F_WRLCK, .l_whence = SEEK_CUR, .l_len = size};
    descriptor = real_descriptor(descriptor);
    if (command == F_LOCK || command == F_TLOCK || command == F_ULOCK)
        return lock_file(descriptor, command == F_LOCK ? F_SETLKW : F_SETLK, &request);
    if (command != F_TEST)
        return fail_with(EINVAL);
    if (lock_file(descriptor, F_GETLK, &request) != 0)
        return -1;
    return request.l_type == F_UNLCK ? 0 : fail_with(EACCES);
}
ALIAS(lockf64, lockf);

// Closing would not be enough, since a child may have inherited the descriptor.
static void release(const struct stat *only) {
    pthread_mutex_lock(&lock);
    struct holder *kept = NULL;
    for (struct holder *holder = holders, *next; holder; holder = next) {
        next = holder->next;
        if (only && !holds(holder, only)) {
            holder->next = kept;
            kept = holder;
            continue;
        }
        fcntl(holder->descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
        close(holder->descriptor);
        free(holder);
    }
    holders = kept;
    pthread_mutex_unlock(&lock);
}

bool has_file_locks(void) {
    return holders && !rank.is_forked;
}

void release_locks_on(int descriptor) {
    struct stat file;
    if (has_file_locks() && fstat(descriptor, &file) == 0)
        release(&file);
}

void release_all_locks(void) {
    if (has_file_locks())
        release(NULL);
}
