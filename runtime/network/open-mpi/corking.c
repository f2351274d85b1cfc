// SPDX-License-Identifier: LGPL-3.0-or-later
// Over TCP each message is a packet, which costs several microseconds. So two that follow each
// other at once are made to share one. Other networks do not come here.
#include "runtime/export.h"
#include "runtime/network/open-mpi/namespace.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static __thread size_t least_corked_bytes; // 0 unless a write is to be corked.
static __thread int corked_socket = -1;

void cork_next_write(size_t least_bytes) {
    least_corked_bytes = least_bytes;
}

// The second message may have been queued, or have taken another link.
void uncork(void) {
    if (corked_socket >= 0)
        setsockopt(corked_socket, IPPROTO_TCP, TCP_CORK, &(int){false}, sizeof(int));
    least_corked_bytes = 0;
    corked_socket = -1;
}

static size_t bytes_in(const struct iovec *pieces, int count) {
    size_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += pieces[i].iov_len;
    return bytes;
}

HLS_EXPORT ssize_t writev(int descriptor, const struct iovec *pieces, int count) {
    if (least_corked_bytes > 0 && bytes_in(pieces, count) >= least_corked_bytes) {
        least_corked_bytes = 0;
        struct msghdr message = {.msg_iov = (struct iovec *)pieces, .msg_iovlen = count};
        ssize_t written = sendmsg(descriptor, &message, MSG_MORE);
        corked_socket = written > 0 ? descriptor : -1;
        if (written >= 0 || errno != ENOTSOCK)
            return written;
    }
    ssize_t written = syscall(SYS_writev, descriptor, pieces, count);
    if (written > 0 && descriptor == corked_socket)
        corked_socket = -1;
    return written;
}
