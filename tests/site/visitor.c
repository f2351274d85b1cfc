// SPDX-License-Identifier: GPL-3.0-or-later
// visitor ROLE: comes to the meeting of the job that its own environment names, and prints whether
// it is answered. It is as a rank would be, except in what ROLE says:
//
//     rank         nothing
//     other-job    it has the wrong secret
//     other-user   it is of another user
//     other-host   it is of another user, and holds the address until its input ends
#include "runtime/share/command/identity.h"
#include "runtime/share/packet.h"
#include "runtime/site/meeting.h"
#include "tests/check.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    NOBODY = 65534
};

int main(int argc, char **argv) {
    CHECK_EQUAL(2, argc);
    char job[2 * WORD_LENGTH + 1];
    CHECK(identify_job(job, false) > 1);
    job[0] = 'p';
    if (strcmp(argv[1], "other-job") == 0)
        job[WORD_LENGTH] ^= 1;
    bool is_host = strcmp(argv[1], "other-host") == 0;
    if (is_host || strcmp(argv[1], "other-user") == 0)
        CHECK(setuid(NOBODY) == 0);
    struct sockaddr_un address = keeper_address(job);
    int line = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    if (is_host) {
        CHECK(bind(line, (void *)&address, sizeof address) == 0 && listen(line, SOMAXCONN) == 0);
        dprintf(STDOUT_FILENO, "listening\n");
        return getchar() != EOF;
    }
    while (connect(line, (void *)&address, sizeof address) != 0)
        usleep(1000);
    struct guest self = {.rank = 1};
    char answer[64];
    signal(SIGPIPE, SIG_IGN);
    send_hello(line, job, getpid(), (struct packet){.tail = {&self, sizeof self}});
    struct packet reply = {.head = {answer, sizeof answer}};
    puts(receive_packet(line, &reply) > 0 ? "answered" : "refused");
    return reply.descriptor_count;
}
