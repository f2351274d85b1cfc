// SPDX-License-Identifier: LGPL-3.0-or-later
// The process that gets the job's abstract address is the *host*. It listens until all have come,
// sorts them into groups, and passes each a memfd that begins with the list of its members. So no
// name is left anywhere, and only one who is of the same user and knows the job's secret gets in.
//
// Any subset of the ranks may share, since the program is right with a copy for each. So the host
// may give up on those who are late, who then hold a meeting of their own.
#include "runtime/site/meeting.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/starter.h"
#include "runtime/job/tree.h"
#include "runtime/share/command/identity.h"
#include "runtime/share/kernel.h"
#include "runtime/share/packet.h"
#include "runtime/site/launch.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>

enum {
    ATTEMPTS = 100,        // A host may be just opening or closing.
    PATIENCE_SECONDS = 20, // For the next to come.
    PATIENCE_AMONG_PROGRAMS = 5,
};

struct visitor {
    struct guest guest;
    int socket; // Or -1 for the host.
};

struct answer {
    int size;
    int index;
    bool is_apart;
};

static char job[2 * WORD_LENGTH + 1];
static int expected;

void say_unshared(const char *reason) {
    dprintf(STDERR_FILENO, "%s: ranks keep their own copies of HLS data, as %s\n", hls_speaker,
            reason);
}

struct group group_of_one(const struct guest *self) {
    struct guest *only = hls_allocate(1, sizeof *only);
    *only = *self;
    return (struct group){.size = 1, .file = -1, .guests = only};
}

static struct group join(const struct guest *self, struct answer answer, int file) {
    struct group group = file < 0 ? group_of_one(self)
                                  : (struct group){answer.size, answer.index, .file = file,
                                                   hls_allocate(answer.size, sizeof *self)};
    ssize_t bytes = (ssize_t)(group.size * sizeof *self);
    if (file >= 0 && pread(file, group.guests, bytes, 0) != bytes)
        hls_stop(EXIT_FAILURE, "cannot read the list of the node's ranks: %s", strerror(errno));
    group.is_apart = answer.is_apart;
    return group;
}

static bool admit(int socket, struct guest *guest) {
    struct ucred peer = {.uid = -1};
    getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    struct hello hello;
    struct packet packet = {.head = {&hello, sizeof hello}, .tail = {guest, sizeof *guest}};
    return peer.uid == geteuid() &&
           poll(&(struct pollfd){socket, .events = POLLIN}, 1, 1000 * PATIENCE_SECONDS) == 1 &&
           receive_packet(socket, &packet) == sizeof hello + sizeof *guest &&
           memcmp(hello.password, job + WORD_LENGTH, WORD_LENGTH) == 0;
}

// Returns how many have come, with the host.
static int receive_visitors(int listener, struct visitor *visitors, int patience) {
    int count = 1;
    int64_t last_came = hls_nanoseconds(CLOCK_MONOTONIC);
    while (count < expected &&
           hls_nanoseconds(CLOCK_MONOTONIC) - last_came < patience * HLS_SECOND) {
        if (poll(&(struct pollfd){listener, .events = POLLIN}, 1, 100) != 1)
            continue;
        int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (socket < 0 && errno == EMFILE)
            break;
        if (admit(socket, &visitors[count].guest)) {
            visitors[count++].socket = socket;
            last_came = hls_nanoseconds(CLOCK_MONOTONIC);
        } else {
            close(socket);
        }
    }
    return count;
}

static int compare_visitors(const void *left, const void *right) {
    const struct guest *a = left, *b = right;
    return HLS_COMPARE(a->program, b->program)
               ?: HLS_COMPARE(a->layout, b->layout) ?: HLS_COMPARE(a->rank, b->rank);
}

static bool may_share(const struct guest *a, const struct guest *b) {
    return a->program == b->program && a->layout == b->layout && !*a->obstacle && !*b->obstacle;
}

// Returns -1 with errno set on failure.
static int make_file(const struct visitor *members, int size) {
    int file = memfd_create("hls", MFD_CLOEXEC);
    for (int i = 0; file >= 0 && i < size; i++)
        if (write(file, &members[i].guest, sizeof members->guest) != sizeof members->guest) {
            close(file);
            return -1;
        }
    return file;
}

static char *find_reason(const struct visitor *visitors, int count, int patience) {
    for (int i = 0; i < count; i++)
        if (*visitors[i].guest.obstacle)
            return hls_format("%s", visitors[i].guest.obstacle);
    for (int i = 1; i < count; i++)
        if (visitors[i - 1].guest.program == visitors[i].guest.program &&
            visitors[i - 1].guest.layout != visitors[i].guest.layout)
            return hls_format("ranks %d and %d differ in their libraries, addresses or HLS_ "
                              "variables; start them alike, and allow personality(2) in containers",
                              visitors[i - 1].guest.rank, visitors[i].guest.rank);
    return count == expected ? NULL
                             : hls_format("only %d of this node's %d came within %d s, and share "
                                          "among themselves; the others may be built without HLS",
                                          count, expected, patience);
}

static int count_alike(const struct visitor *visitors, int count, uint64_t program) {
    int alike = 0;
    for (int i = 0; i < count; i++)
        alike += visitors[i].guest.program == program;
    return alike;
}

static struct group host(int listener, const struct guest *self) {
    struct visitor *visitors = hls_allocate(expected, sizeof *visitors);
    visitors[0] = (struct visitor){*self, -1};
    bool has_several_programs = hls_number_in("OMPI_NUM_APP_CTX") > 1;
    int patience = has_several_programs ? PATIENCE_AMONG_PROGRAMS : PATIENCE_SECONDS;
    int count = receive_visitors(listener, visitors, patience);
    close(listener);
    qsort(visitors, count, sizeof *visitors, compare_visitors);
    char *reason = find_reason(visitors, count, patience);
    struct group own = {0};
    for (int first = 0, size; first < count; first += size) {
        const struct visitor *members = &visitors[first];
        for (size = 1; first + size < count && may_share(&members->guest, &members[size].guest);)
            size++;
        int file = size > 1 ? make_file(members, size) : -1;
        if (size > 1 && file < 0 && !reason)
            reason = hls_format("memfd_create fails: %s", strerror(errno));
        bool is_apart =
            (count < expected && !has_several_programs) ||
            (file < 0 ? 1 : size) < count_alike(visitors, count, members->guest.program);
        for (int index = 0; index < size; index++) {
            struct answer answer = {size, index, is_apart};
            if (members[index].socket < 0) {
                own = join(self, answer, file);
                continue;
            }
            send_packet(members[index].socket, &(struct packet){.head = {&answer, sizeof answer},
                                                                .descriptor_count = file >= 0,
                                                                {file}});
            close(members[index].socket);
        }
        if (file >= 0 && !(own.guests && own.file == file))
            close(file);
    }
    if (reason)
        say_unshared(reason);
    free(reason);
    free(visitors);
    return own;
}

// These two return 0 or an errno.
static int try_to_host(const struct guest *self, struct group *group) {
    struct sockaddr_un address = keeper_address(job);
    int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 && bind(listener, (void *)&address, sizeof address) == 0 &&
        listen(listener, SOMAXCONN) == 0) {
        *group = host(listener, self);
        return 0;
    }
    int error = errno;
    close(listener);
    return error;
}

static int try_to_visit(const struct guest *self, struct group *group) {
    int socket = connect_to_keeper(job);
    if (socket < 0)
        return -socket;
    struct answer answer;
    struct packet reply = {.head = {&answer, sizeof answer}};
    bool is_answered =
        send_hello(socket, job, getpid(), (struct packet){.tail = {(void *)self, sizeof *self}}) &&
        receive_packet(socket, &reply) == sizeof answer;
    close(socket);
    if (is_answered)
        *group = join(self, answer, reply.descriptor_count ? reply.descriptors[0] : -1);
    return is_answered ? 0 : ECONNRESET;
}

struct group meet(const struct guest *self) {
    expected = identify_job(job, false);
    job[0] = 'p'; // No keeper of hlsshare's has this address.
    if (expected == 1)
        return group_of_one(self);
    struct group group;
    int error = ECONNREFUSED;
    for (int attempt = 0; expected > 0 && attempt < ATTEMPTS; attempt++) {
        error = try_to_visit(self, &group);
        error = error == ECONNREFUSED ? try_to_host(self, &group) : error;
        if (!error)
            return group;
        if (error != EADDRINUSE && error != ECONNRESET)
            break;
        nap(attempt * HLS_MILLISECOND);
    }
    char *reason = expected == 0 ? hls_format("the launcher does not say which are on this node")
                   : error == EPERM
                       ? hls_format("another user holds the address at which they meet")
                       : hls_format("they cannot meet on a socket: %s", strerror(error));
    if (is_first_on_node())
        say_unshared(reason);
    free(reason);
    group = group_of_one(self);
    group.is_apart = launched_size() > 1;
    return group;
}
