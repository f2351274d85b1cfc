// SPDX-License-Identifier: LGPL-3.0-or-later
// The *carrier* moves bytes between the nodes. It is a small library over the system's Open MPI.
//
// The program and the shim already define every name that Open MPI does, so the carrier is loaded
// into a namespace of its own (see dlmopen(3)), and the two sides know only these two tables.
// Callers take turns.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#define HLS_CARRIER_LIBRARY "libhls-carrier.so" // In lib/hls/.
// Holds the address of the client's table. Nothing else reaches the namespace's constructors.
#define HLS_CARRIER_CLIENT "HLS_CARRIER_CLIENT"

enum {
    HLS_FRAME_MAX = 65 << 10
};

struct hls_carrier_client {
    // Frames from one node arrive in order. The bytes are gone on return.
    void (*arrived)(const void *frame, size_t bytes, int node);
    void (*finished)(void *token);

    // The namespace has its own C library, whose keys would collide with the program's.
    typeof(pthread_key_create) *key_create;
    typeof(pthread_key_delete) *key_delete;
    typeof(pthread_getspecific) *get_specific;
    typeof(pthread_setspecific) *set_specific;

    // Each rank has its own descriptors; see runtime/descriptors/descriptors.h.
    int (*make_common)(int descriptor);
    bool (*close_common)(int descriptor);
};

// A call with a `token` returns at once, and hands it to `finished` when the operation is over.
struct hls_carrier {
    void (*start)(int *node, int *node_count);
    void (*send_frame)(int node, const void *frame, size_t bytes, void *token);
    // Sends a frame, which is its own token, and data of any size. A shipment is not over until the
    // fetch with its tag has begun.
    void (*ship)(int node, void *frame, size_t frame_bytes, int tag, const void *data, size_t bytes,
                 void *token);
    void (*fetch)(int node, int tag, void *room, size_t bytes, void *token);
    // Over when all nodes have called it.
    void (*meet)(void *token);
    // Returns whether it has called the client.
    bool (*poll)(void);

    // These wait for all nodes. Each gets the `bytes` of all, or node 0 gets `counts[n]` from n.
    void (*share)(const void *own, int bytes, void *all);
    void (*collect)(const void *own, const int *counts, const int *starts, void *all);
    void (*stop)(void);

    // Makes a system call through the namespace's C library, where the drivers listen: mmap,
    // munmap, mremap, madvise, shmat or shmdt. A failure gives -1 and sets `error`. Any thread may
    // call it.
    long (*change_mappings)(long number, const long arguments[6], int *error);

    // Has the starter end all nodes, silently. It may be called out of turn.
    void (*abort)(int status);
};
