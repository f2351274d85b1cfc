// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/program/finish.h"

#include "runtime/share/kernel.h"

#include <fcntl.h>
#include <linux/major.h>
#include <sys/socket.h>
#include <sys/stat.h>

enum {
    RING_AWAITS_EVENTS = 1,
    DEV_ZERO = MEM_MAJOR << 8 | 5,
    DEV_URANDOM = MEM_MAJOR << 8 | 9,
};

extern const char __start_finishing[], __stop_finishing[];

struct transfer {
    long number, file, flags;
    const struct iovec *parts;
    long part_count;
};

bool can_end_early(long number) {
    return number == SYS_write || number == SYS_writev || number == SYS_sendto ||
           number == SYS_sendmsg || number == SYS_recvfrom || number == SYS_recvmsg ||
           number == SYS_read || number == SYS_getrandom || number == CALL_IO_URING_ENTER;
}

bool is_in_finish_call(const char *address) {
    return address >= __start_finishing && address < __stop_finishing;
}

// Whether only a signal or a failure ends it before all is moved.
static bool moves_all(const struct transfer *transfer) {
    struct stat status = {0};
    if (transfer->number == SYS_getrandom)
        return true;
    if (transfer->flags & MSG_DONTWAIT || kernel(SYS_fstat, transfer->file, &status) != 0 ||
        kernel(SYS_fcntl, transfer->file, F_GETFL) & O_NONBLOCK)
        return false;
    if (transfer->number == SYS_read)
        return S_ISCHR(status.st_mode) && status.st_rdev >= DEV_ZERO &&
               status.st_rdev <= DEV_URANDOM;
    if (transfer->number != SYS_recvfrom)
        return S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || S_ISCHR(status.st_mode);
    int type = 0;
    socklen_t size = sizeof type;
    kernel(SYS_getsockopt, transfer->file, SOL_SOCKET, SO_TYPE, &type, &size);
    return type == SOCK_STREAM && (transfer->flags & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL;
}

__attribute__((section("finishing"), noinline)) static long move_rest(struct transfer transfer,
                                                                      long done) {
    size_t skip = done;
    for (long i = 0; i < transfer.part_count; i++) {
        const struct iovec *part = &transfer.parts[i];
        while (skip < part->iov_len) {
            char *rest = (char *)part->iov_base + skip;
            size_t size = part->iov_len - skip;
            if (done >= LARGEST_TRANSFER || !moves_all(&transfer))
                return done;
            long moved = transfer.number == SYS_getrandom
                             ? kernel(SYS_getrandom, rest, size, transfer.flags)
                             : kernel(transfer.number, transfer.file, rest, size, transfer.flags);
            if (moved <= 0)
                return done;
            skip += moved;
            done += moved;
        }
        skip -= part->iov_len;
    }
    return done;
}

long finish_call(long number, long result, const long with[6]) {
    const struct iovec whole = {(void *)with[1], with[2]}, random = {(void *)with[0], with[1]};
    const struct msghdr *message = (void *)with[1];
    switch (number) {
    case SYS_read:
    case SYS_write:
        return move_rest((struct transfer){number, with[0], 0, &whole, 1}, result);
    case SYS_writev:
        return move_rest((struct transfer){SYS_write, with[0], 0, (void *)with[1], with[2]},
                         result);
    case SYS_sendto:
    case SYS_recvfrom:
        return move_rest((struct transfer){number, with[0], with[3], &whole, 1}, result);
    case SYS_sendmsg:
    case SYS_recvmsg:
        return move_rest((struct transfer){number == SYS_sendmsg ? SYS_sendto : SYS_recvfrom,
                                           with[0], with[2], message->msg_iov,
                                           (long)message->msg_iovlen},
                         result);
    case SYS_getrandom:
        return move_rest((struct transfer){number, -1, with[2], &random, 1}, result);
    default: // It has submitted its requests, but may not have waited for their ends.
        if (with[3] & RING_AWAITS_EVENTS && result == with[1])
            kernel(number, with[0], 0, with[2], with[3], with[4], with[5]);
        return result;
    }
}
