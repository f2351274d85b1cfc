// SPDX-License-Identifier: GPL-3.0-or-later
// A sender that runs ahead of a receiver outside MPI is held before it has filled much memory, and
// never one whose receiver is in MPI, even if that waits for something else.
// ranks: 3
// hosts: 1+2
#include "tests/mpi/p2p/world.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SENDER,
    LATE,
    PROMPT,
    FLOOD = 96 << 20,
    BOUND = 16 << 20,
    ALWAYS_BUFFERED = 3 << 20,
};

static int message[15000];

static void send_many(int bytes, long total) {
    for (message[0] = 0; message[0] < total / bytes; message[0]++)
        MPI_Send(message, bytes, MPI_BYTE, LATE, 0, MPI_COMM_WORLD);
}

static void receive_many(int bytes, long count) {
    for (int i = 0; i < count; i++) {
        MPI_Recv(message, bytes, MPI_BYTE, SENDER, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        CHECK_EQUAL(i, message[0]);
    }
}

// The rank stays out of MPI until another makes a folder.
static void await_folder(void) {
    while (rmdir("sent") != 0)
        usleep(1000);
}

// Sends to both others in turn, until a send to the late one stays open. Returns how many it got.
static int send_until_held(int bytes, MPI_Request *request) {
    for (int count = 0;; count++) {
        CHECK((long)count * bytes < BOUND);
        MPI_Send(message, bytes, MPI_BYTE, PROMPT, 0, MPI_COMM_WORLD);
        message[0] = count;
        MPI_Isend(message, bytes, MPI_BYTE, LATE, 0, MPI_COMM_WORLD, request);
        int is_over = 0;
        for (int tries = 0; !is_over && tries < 100; tries++) {
            MPI_Test(request, &is_over, MPI_STATUS_IGNORE);
            if (!is_over)
                usleep(1000);
        }
        if (!is_over)
            return count + 1;
    }
}

static void held(int bytes) {
    int count = 0;
    MPI_Status status = {0};
    MPI_Request request;
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == SENDER) {
        count = send_until_held(bytes, &request);
        MPI_Cancel(&request);
        MPI_Send(NULL, 0, MPI_BYTE, PROMPT, 1, MPI_COMM_WORLD);
        mkdir("sent", 0700);
        MPI_Wait(&request, &status);
    }
    while (rank == PROMPT && status.MPI_TAG == 0)
        MPI_Recv(message, bytes, MPI_BYTE, SENDER, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    if (rank == LATE)
        await_folder();
    MPI_Bcast(&count, 1, MPI_INT, SENDER, MPI_COMM_WORLD);
    if (rank == LATE)
        receive_many(bytes, count);
}

// Answers that the sender has yet to read do not count against it.
static void buffered(int bytes) {
    for (int round = 0; round < 8; round++) {
        if (rank == SENDER) {
            send_many(bytes, ALWAYS_BUFFERED);
            mkdir("sent", 0700);
            while (rmdir("received") != 0)
                usleep(1000);
        } else if (rank == LATE) {
            await_folder();
            receive_many(bytes, ALWAYS_BUFFERED / bytes);
            mkdir("received", 0700);
        }
    }
}

// The sender shows by the size of a file how far it has come. It begins when the late rank has left
// MPI.
static int open_progress(void) {
    await_folder();
    return creat("progress", 0600);
}

static void show_progress(int file, int bytes) {
    CHECK(message[0] % 64 != 0 || ftruncate(file, (long)message[0] * bytes) == 0);
}

static void leave_mpi(void) {
    unlink("progress");
    mkdir("sent", 0700);
}

static void await_stalled_sender(long least, long most) {
    struct stat file = {0};
    for (long before = -1; file.st_size < least || file.st_size != before; usleep(100000)) {
        before = file.st_size;
        stat("progress", &file);
    }
    CHECK(file.st_size < most);
}

// Small buffered sends fill the attached buffer without waiting, and then are held like others.
static void in_buffered_mode(int bytes) {
    int room = BOUND;
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == LATE) {
        leave_mpi();
        await_stalled_sender(room, 3L * room + BOUND);
        receive_many(bytes, FLOOD / bytes);
    }
    if (rank != SENDER)
        return;
    void *buffer = malloc(room);
    MPI_Buffer_attach(buffer, room);
    int file = open_progress();
    for (message[0] = 0; message[0] < FLOOD / bytes; message[0]++) {
        MPI_Bsend(message, bytes, MPI_BYTE, LATE, 0, MPI_COMM_WORLD);
        show_progress(file, bytes);
    }
    MPI_Buffer_detach(&buffer, &room);
    free(buffer);
    close(file);
}

// The root takes in only the blocks that it needs.
static void gathers(int bytes) {
    MPI_Comm pair;
    MPI_Comm_split(MPI_COMM_WORLD, rank == PROMPT ? MPI_UNDEFINED : 0, 0, &pair);
    if (rank == PROMPT)
        return;
    if (rank == LATE)
        leave_mpi();
    int file = rank == SENDER ? open_progress() : -1;
    int *blocks = malloc(2L * bytes);
    for (message[0] = 0; message[0] < 2 * BOUND / bytes; message[0]++) {
        if (rank == SENDER)
            show_progress(file, bytes);
        else if (message[0] < 4)
            await_stalled_sender(ALWAYS_BUFFERED, BOUND);
        MPI_Gather(message, bytes, MPI_BYTE, blocks, bytes, MPI_BYTE, LATE, pair);
        CHECK(rank == SENDER || blocks[0] == message[0]);
    }
    close(file);
    free(blocks);
    MPI_Comm_free(&pair);
}

static void before_a_barrier(int bytes) {
    if (rank == SENDER)
        send_many(bytes, FLOOD);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == LATE)
        receive_many(bytes, FLOOD / bytes);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    held(4000);
    if (!is_on_one_node()) {
        held(sizeof message);
        gathers(4000);
    }
    buffered(4000);
    in_buffered_mode(4000);
    before_a_barrier(4000);
    return MPI_Finalize();
}
