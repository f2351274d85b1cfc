// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/keeper/keeper.h"

#include "runtime/job/memory.h"
#include "runtime/share/keeper/extents.h"
#include "runtime/share/keeper/index.h"
#include "runtime/share/keeper/members.h"
#include "runtime/share/keeper/report.h"
#include "runtime/share/kernel.h"
#include "runtime/share/packet.h"
#include "runtime/share/pins.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    MOST_EVENTS = 64,
    TICK = 500, // Milliseconds.
    REPORT_TICK = 2,
    PATIENCE_SECONDS = 10, // For the ranks to join.
    SILENT_SECONDS = 5,    // After which nobody waits for a helper.
};

struct keeper_plan keeper_plan;
struct member *members;

static int events, gates;
static int live_ranks, unfinished_ranks, preloaded_ranks;
static bool has_had_rank, has_had_program;
static double first_wait; // Of a helper, for the missing ranks.
static struct welcome welcome;

static void watch(struct member *member) {
    epoll_ctl(events, EPOLL_CTL_ADD, member->channel, &(struct epoll_event){EPOLLIN, {member}});
}

// A child that was forked while it was open may still have a copy, so closing it is not enough.
static void close_channel(const struct member *member) {
    epoll_ctl(events, EPOLL_CTL_DEL, member->channel, NULL);
    close(member->channel);
}

static void answer(const struct member *member, const void *bytes, size_t size, int descriptor) {
    send_packet(member->channel, &(struct packet){.head = {(void *)bytes, size},
                                                  .descriptor_count = descriptor >= 0,
                                                  .descriptors = {descriptor}});
}

void add_news(struct member *helper, struct place place) {
    if (helper->news_count == helper->news_capacity) {
        helper->news_capacity = 2 * helper->news_capacity + MOST_ITEMS;
        helper->news = hls_resize(helper->news, helper->news_capacity, sizeof place);
    }
    if (helper->news_count == 0)
        eventfd_write(helper->news_signal, 1);
    helper->news[helper->news_count++] = place;
    helper->behind_since = helper->behind_since ?: hls_seconds(CLOCK_MONOTONIC);
}

// A chunk is there twice from when it is published until its first holder has merged it.
static void send_lag(const struct member *asker) {
    double horizon = MAX(hls_seconds(CLOCK_MONOTONIC) - SILENT_SECONDS, 0);
    bool has_lag = false;
    for (const struct member *other = members; other; other = other->next)
        has_lag |= other != asker && other->behind_since > horizon;
    answer(asker, &has_lag, sizeof has_lag, -1);
}

static void send_news(struct member *helper) {
    size_t count = MIN(helper->news_count, MOST_ITEMS);
    helper->news_count -= count;
    answer(helper, helper->news + helper->news_count, count * sizeof *helper->news, -1);
}

// A rank without the library would write into the others without passing their gates.
static bool is_complete(void) {
    return preloaded_ranks >= keeper_plan.ranks;
}

static void welcome_helpers(void) {
    for (struct member *member = members; is_complete() && member; member = member->next) {
        if (member->role != HELPER || member->news_signal >= 0)
            continue;
        member->news_signal = eventfd(0, EFD_NONBLOCK);
        answer(member, &welcome, sizeof welcome, member->news_signal);
    }
}

static bool has_lacked_ranks(double seconds) {
    return !is_complete() && first_wait > 0 && hls_seconds(CLOCK_MONOTONIC) - first_wait > seconds;
}

static void check_for_missing_ranks(double patience) {
    if (has_lacked_ranks(patience))
        say_why(RANKS_ARE_MISSING, "");
}

// Its stderr must close with it, or mpirun would take it for alive. The last one has the report.
static void finish_rank(struct member *rank) {
    if (rank->errors < 0)
        return;
    note_first_end();
    if (--unfinished_ranks == 0) {
        check_for_missing_ranks(1);
        if (!has_had_program)
            say_why(NOT_PRELOADED, "");
        print_report(rank->errors);
    }
    close(rank->errors);
    rank->errors = -1;
}

static void dismiss(struct member *member) {
    if (member->role == RANK) {
        finish_rank(member);
        live_ranks--;
    }
    struct member **link = &members;
    while (*link != member)
        link = &(*link)->next;
    *link = member->next;
    close_channel(member);
    close(member->statm);
    if (member->role != HELPER) {
        free(member);
        return;
    }
    end_uses(member);
    close(member->news_signal);
    free(member->news);
    free(member->guides);
    member->role = DEPARTED;
}

static void admit_rank(struct member *rank, const struct packet *packet) {
    answer(rank, NULL, 0, -1);
    close_channel(rank);
    rank->role = RANK;
    rank->channel = packet->descriptors[0];
    rank->errors = packet->descriptors[1];
    watch(rank);
    measure_member(rank);
    live_ranks++;
    unfinished_ranks++;
    has_had_rank = true;
}

static void admit_program(struct member *program) {
    program->role = PROGRAM;
    has_had_program = true;
    answer(program, &(bool){has_lacked_ranks(1)}, sizeof(bool), gates);
    for (struct member *rank = members; rank; rank = rank->next) {
        if (rank->role == RANK && rank->process == program->process && !rank->is_preloaded) {
            rank->is_preloaded = true;
            preloaded_ranks++;
            welcome_helpers();
        }
    }
}

static struct ucred peer_of(int socket) {
    struct ucred peer = {.uid = -1};
    getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

// Gates go by process ID, so the caller must count those as we do.
static bool is_of_job(const struct member *caller, const struct hello *hello) {
    return peer_of(caller->channel).pid == hello->sender &&
           memcmp(hello->password, keeper_plan.job + WORD_LENGTH, WORD_LENGTH) == 0;
}

static bool admit(struct member *caller, const struct packet *packet, const struct hello *hello) {
    caller->process = hello->program;
    switch (packet->type) {
    case JOIN_AS_RANK:
        admit_rank(caller, packet);
        return true;
    case JOIN_AS_PROGRAM:
        admit_program(caller);
        return true;
    case JOIN_AS_HELPER:
        caller->role = HELPER;
        caller->guides = hls_allocate(GUIDES, sizeof *caller->guides);
        first_wait = first_wait ?: hls_seconds(CLOCK_MONOTONIC);
        measure_member(caller);
        welcome_helpers();
        return true;
    case END_PROGRAM:
        for (struct member *rank = members; rank; rank = rank->next)
            if (rank->role == RANK && rank->process == hello->program)
                finish_rank(rank);
        return false;
    default:
        return false;
    }
}

union body {
    struct hello hello;
    struct offer offers[MOST_ITEMS];
    struct use uses[MOST_ITEMS];
    uint64_t fingerprints[MOST_ITEMS];
    uint32_t extent;
    struct complaint complaint;
    struct {
        struct offer offer;
        char bytes[CHUNK_SIZE];
    } chunk;
};

static void serve_helper(struct member *helper, enum request type, union body *body, size_t size) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): as many as fit.
    struct verdict verdicts[sizeof *body / sizeof *body->offers];
    if (helper->behind_since > 0)
        helper->behind_since =
            type == CATCH_UP && helper->news_count == 0 ? 0 : hls_seconds(CLOCK_MONOTONIC);
    if (type == OFFER) {
        for (size_t i = 0; i < size / sizeof *body->offers; i++)
            verdicts[i] = judge_offer(helper, &body->offers[i]);
        answer(helper, verdicts, size / sizeof *body->offers * sizeof *verdicts, -1);
    } else if (type == PUBLISH && size == sizeof body->chunk.offer + body->chunk.offer.size) {
        publish(helper, &body->chunk.offer, body->chunk.bytes);
    } else if (type == OPEN_EXTENT) {
        answer(helper, &body->extent, sizeof body->extent, descriptor_of_extent(body->extent));
    } else if (type == COUNT_USES) {
        for (size_t i = 0; i < size / sizeof *body->uses; i++)
            count_uses(helper, body->uses[i]);
    } else if (type == WITHDRAW) {
        for (size_t i = 0; i < size / sizeof *body->fingerprints; i++)
            forget_offer(helper, body->fingerprints[i]);
    } else if (type == ASK_NEWS) {
        send_news(helper);
    } else if (type == ASK_LAG) {
        send_lag(helper);
    }
}

// Returns whether it stays.
static bool serve(struct member *member) {
    static union body body;
    struct packet packet = {.head = {&body, sizeof body}};
    long size = member->role == RANK ? -1 : receive_packet(member->channel, &packet);
    if (size < 0)
        return false;
    bool is_known = member->role != CALLER;
    if (!is_known && size == sizeof body.hello && is_of_job(member, &body.hello) &&
        packet.descriptor_count == (packet.type == JOIN_AS_RANK ? 2 : 0))
        return admit(member, &packet, &body.hello);
    for (int i = 0; i < packet.descriptor_count; i++)
        close(packet.descriptors[i]);
    if (is_known && packet.type == COMPLAIN && body.complaint.reason < REASONS)
        say_why(body.complaint.reason, body.complaint.detail);
    else if (member->role == HELPER)
        serve_helper(member, packet.type, &body, size);
    return is_known;
}

static void take_call(int listener) {
    int socket = accept4(listener, NULL, NULL, SOCK_NONBLOCK);
    if (peer_of(socket).uid != geteuid()) {
        close(socket);
        return;
    }
    struct member *caller = hls_allocate(1, sizeof *caller);
    *caller =
        (struct member){members, CALLER, socket, .statm = -1, .errors = -1, .news_signal = -1};
    members = caller;
    watch(caller);
}

static void prepare_welcome(void) {
    cpu_set_t allowed;
    welcome.finds_pins = probe_finds_pins();
    welcome.ranks = keeper_plan.ranks;
    welcome.processors =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
    hls_find_control_group(&welcome.group);
}

void keep(int listener) {
    events = epoll_create1(0);
    gates = memfd_create("hlsshare-gates", 0);
    if (ftruncate(gates, MOST_PROCESS_IDS * sizeof(struct gate)) != 0 ||
        epoll_ctl(events, EPOLL_CTL_ADD, listener, &(struct epoll_event){.events = EPOLLIN}) != 0)
        return;
    prepare_welcome();
    double start = hls_seconds(CLOCK_MONOTONIC);
    while (has_had_rank ? live_ranks > 0
                        : hls_seconds(CLOCK_MONOTONIC) - start < PATIENCE_SECONDS) {
        struct epoll_event ready[MOST_EVENTS];
        int count =
            epoll_wait(events, ready, MOST_EVENTS, keeper_plan.has_report ? REPORT_TICK : TICK);
        for (int i = 0; i < count; i++) {
            if (!ready[i].data.ptr)
                take_call(listener);
            else if (!serve(ready[i].data.ptr))
                dismiss(ready[i].data.ptr);
        }
        drop_unused_extents();
        check_for_missing_ranks(PATIENCE_SECONDS);
        sample_memory();
    }
}
