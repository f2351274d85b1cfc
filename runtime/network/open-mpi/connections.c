// SPDX-License-Identifier: LGPL-3.0-or-later
// Open MPI connects to a node when it first has to, in whichever rank's thread, and then uses the
// socket from all of them. Its other descriptors are made at its start, or last for only one call.
#include "runtime/export.h"
#include "runtime/network/open-mpi/namespace.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

// This namespace has an errno of its own.
static int make_common(long descriptor) {
    if (descriptor < 0)
        return -1;
    int common = client()->make_common((int)descriptor);
    if (common < 0)
        errno = EMFILE;
    return common;
}

HLS_EXPORT int socket(int domain, int type, int protocol) {
    return make_common(syscall(SYS_socket, domain, type, protocol));
}

HLS_EXPORT int accept4(int listener, __SOCKADDR_ARG address, socklen_t *size, int flags) {
    return make_common(syscall(SYS_accept4, listener, address.__sockaddr__, size, flags));
}

HLS_EXPORT int accept(int listener, __SOCKADDR_ARG address, socklen_t *size) {
    return accept4(listener, address, size, 0);
}

HLS_EXPORT int close(int descriptor) {
    return client()->close_common(descriptor) ? 0 : (int)syscall(SYS_close, descriptor);
}
