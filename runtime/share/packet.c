// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/packet.h"

#include "runtime/share/kernel.h"

#include <errno.h>
#include <string.h>

union control {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(MOST_DESCRIPTORS * sizeof(int))];
};

struct sockaddr_un keeper_address(const char *job) {
    static const char prefix[] = "\0hlsshare-" HLS_VERSION "-";
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(mempcpy(address.sun_path, prefix, sizeof prefix - 1), job, WORD_LENGTH);
    return address;
}

int connect_to_keeper(const char *job) {
    int socket = (int)kernel(SYS_socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC);
    if (socket < 0)
        return socket;
    struct sockaddr_un address = keeper_address(job);
    struct ucred peer = {.uid = -1};
    socklen_t size = sizeof peer;
    long error = kernel(SYS_connect, socket, &address, sizeof address)
                     ?: kernel(SYS_getsockopt, socket, SOL_SOCKET, SO_PEERCRED, &peer, &size);
    if (!error && peer.uid == kernel(SYS_geteuid))
        return socket;
    kernel(SYS_close, socket);
    return error ? (int)error : -EPERM;
}

bool send_packet(int socket, const struct packet *packet) {
    struct iovec parts[] = {
        {(void *)&packet->type, sizeof packet->type}, packet->head, packet->tail};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 3};
    size_t size = packet->descriptor_count * sizeof(int);
    union control control = {.header = {CMSG_LEN(size), SOL_SOCKET, SCM_RIGHTS}};
    if (size > 0) {
        memcpy(CMSG_DATA(&control.header), packet->descriptors, size);
        message.msg_control = &control;
        message.msg_controllen = CMSG_SPACE(size);
    }
    long sent;
    do
        sent = kernel(SYS_sendmsg, socket, &message, MSG_NOSIGNAL);
    while (sent == -EINTR);
    return sent > 0;
}

long receive_packet(int socket, struct packet *packet) {
    struct iovec parts[] = {{&packet->type, sizeof packet->type}, packet->head, packet->tail};
    union control control = {0};
    struct msghdr message = {.msg_iov = parts,
                             .msg_iovlen = 3,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    long size;
    do
        size = kernel(SYS_recvmsg, socket, &message, MSG_CMSG_CLOEXEC);
    while (size == -EINTR);
    packet->descriptor_count = 0;
    if (size > 0 && control.header.cmsg_type == SCM_RIGHTS) {
        size_t bytes = control.header.cmsg_len - CMSG_LEN(0);
        memcpy(packet->descriptors, CMSG_DATA(&control.header), bytes);
        packet->descriptor_count = (int)(bytes / sizeof(int));
    }
    return size - (long)sizeof packet->type;
}

bool send_hello(int socket, const char *job, int program, struct packet packet) {
    struct hello hello = {.sender = (int)kernel(SYS_getpid), .program = program};
    memcpy(hello.password, job + WORD_LENGTH, WORD_LENGTH);
    packet.head = (struct iovec){&hello, sizeof hello};
    return send_packet(socket, &packet);
}
