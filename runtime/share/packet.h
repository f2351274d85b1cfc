// SPDX-License-Identifier: LGPL-3.0-or-later
// Packets on the keeper's socket. Each has a type, up to two parts, and perhaps descriptors.
#pragma once

#include "runtime/share/protocol.h"

#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>

enum {
    MOST_DESCRIPTORS = 2
};

struct packet {
    uint32_t type;
    struct iovec head;
    struct iovec tail;
    int descriptor_count;
    int descriptors[MOST_DESCRIPTORS];
};

// `job` is the value of JOB_VARIABLE. The address is abstract, so it leaves no file.
struct sockaddr_un keeper_address(const char *job);

// Returns the socket or -errno, which is EPERM if another user has that address.
int connect_to_keeper(const char *job);

bool send_packet(int socket, const struct packet *packet);

// Returns how many bytes the parts have got, or a negative number at the end or for a failure.
long receive_packet(int socket, struct packet *packet);

// Fills in the hello of a packet that has the rest, and sends it.
bool send_hello(int socket, const char *job, int program, struct packet packet);
