// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/command/join.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/share/command/identity.h"
#include "runtime/share/keeper/keeper.h"
#include "runtime/share/kernel.h"
#include "runtime/share/packet.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    USAGE_STATUS = 2,
    ATTEMPTS = 100, // A keeper may be just starting or ending.
    PATIENCE_SECONDS = 10,
};

static int scope_named(const char *name) {
    static const char *const names[] = {
        [SHARE_IN_NUMA] = "numa", [SHARE_IN_SOCKET] = "socket", [SHARE_IN_NODE] = "node"};
    for (int scope = 0; scope < (int)(sizeof names / sizeof *names); scope++)
        if (strcmp(name, names[scope]) == 0)
            return scope;
    return -1;
}

void hls_check_share_scope(const char *scope, const char *option) {
    if (scope_named(scope) < 0)
        hls_stop(USAGE_STATUS, "%s takes node, socket or numa, not '%s'", option, scope);
}

// Of the ranks that try at once, the kernel lets one have the address.
static int offer_keeper(void) {
    struct sockaddr_un address = keeper_address(keeper_plan.job);
    int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0);
    bool has_started = listener >= 0 && bind(listener, (void *)&address, sizeof address) == 0 &&
                       listen(listener, SOMAXCONN) == 0 && start_keeper(listener);
    int error = has_started || errno == EADDRINUSE ? 0 : errno;
    close(listener);
    return error;
}

// These return 0 or an errno.
static int greet_keeper(int socket, int self) {
    struct timeval limit = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    struct packet hello = {JOIN_AS_RANK, .descriptor_count = 2, {self, STDERR_FILENO}};
    if (send_hello(socket, keeper_plan.job, getpid(), hello) &&
        receive_packet(socket, &(struct packet){0}) >= 0)
        return 0;
    return ECONNRESET;
}

static int meet_keeper(void) {
    int self = (int)kernel(CALL_PIDFD_OPEN, getpid());
    if (self < 0)
        return -self;
    int error = ECONNREFUSED;
    for (int attempt = 0, resets = 0; attempt < ATTEMPTS && resets < 3; attempt++) {
        int socket = connect_to_keeper(keeper_plan.job);
        error = socket < 0 ? -socket : greet_keeper(socket, self);
        close(socket);
        if (error == ECONNREFUSED)
            error = offer_keeper() ?: ECONNREFUSED;
        if (error != ECONNREFUSED && error != ECONNRESET)
            break;
        resets += error == ECONNRESET;
        nap(attempt * HLS_MILLISECOND);
    }
    close(self);
    return error;
}

static void set_variable(const char *name, const char *value) {
    if (setenv(name, value, true) != 0)
        hls_stop(EXIT_FAILURE, "cannot set %s: %s", name, strerror(errno));
}

static char *find_library(const char *command) {
    char *library = hls_format("%s/lib/hls/libhls-share.so", dirname(dirname(strdupa(command))));
    if (access(library, R_OK) != 0)
        hls_stop(EXIT_FAILURE, "cannot read %s: %s; reinstall HLS", library, strerror(errno));
    if (strpbrk(library, ": "))
        hls_stop(EXIT_FAILURE, "%s has a colon or a space in its path; install HLS elsewhere",
                 library);
    return library;
}

static void preload(const char *library) {
    const char *others = getenv("LD_PRELOAD") ?: "";
    if (strncmp(others, library, strlen(library)) == 0)
        return;
    char *list = hls_format("%s%s%s", library, *others ? ":" : "", others);
    set_variable("LD_PRELOAD", list);
    free(list);
}

void hls_join_sharing(const char *command, const char *scope, bool has_report, bool is_whole_node) {
    char *library = find_library(command);
    keeper_plan.scope = scope_named(scope);
    keeper_plan.has_report = has_report;
    keeper_plan.ranks = identify_job(keeper_plan.job, is_whole_node);
    int error = keeper_plan.ranks > 0 ? meet_keeper() : 0;
    if (keeper_plan.ranks == 0) {
        fprintf(stderr,
                "%s: nothing is shared, as the launcher does not say which ranks are on "
                "this node; use mpirun, mpiexec or srun\n",
                hls_speaker);
    } else if (error) {
        fprintf(stderr, "%s: nothing is shared, as the ranks cannot meet: %s\n", hls_speaker,
                error == ENOSYS ? "that needs Linux 5.3" : strerror(error));
    } else {
        set_variable(JOB_VARIABLE, keeper_plan.job);
        preload(library);
        // Pointers to code and static data are then equal in all processes. Where that is
        // forbidden, the pages that hold them just differ.
        if (keeper_plan.ranks > 1)
            personality(personality(0xffffffff) | ADDR_NO_RANDOMIZE);
    }
    free(library);
}
