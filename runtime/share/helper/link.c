// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/helper/link.h"

#include "runtime/share/helper/helper.h"
#include "runtime/share/helper/hold.h"
#include "runtime/share/kernel.h"
#include "runtime/share/packet.h"
#include "runtime/share/program/lead.h"
#include "runtime/share/program/process.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/signalfd.h>

enum {
    // In milliseconds.
    CHECK_INTERVAL = 2,
    JOINING_INTERVAL = 20,
    PATIENCE = 5000, // The program may be stopped meanwhile.
};

static int keeper, news, wakings;
static bool has_news, has_fetched;
static struct use uses[MOST_ITEMS];
static uint64_t withdrawn[MOST_ITEMS];
static int use_count, withdrawn_count;
static uint32_t opened_extent;
static int opened_file = -1;

static bool wait_for(struct pollfd *files, int count, int milliseconds) {
    struct timespec time = HLS_TIMESPEC(milliseconds * HLS_MILLISECOND);
    return kernel(SYS_ppoll, files, count, &time) > 0;
}

static void await_keeper(short event) {
    for (int waited = 0; !wait_for(&(struct pollfd){keeper, event, 0}, 1, CHECK_INTERVAL);
         waited += CHECK_INTERVAL) {
        check_program();
        hold_if_outrun();
        if (waited >= PATIENCE)
            end_helper();
    }
}

static bool tell(struct packet packet) {
    await_keeper(POLLOUT);
    return send_packet(keeper, &packet);
}

static long ask(struct packet question, struct packet *answer) {
    if (!tell(question))
        end_helper();
    await_keeper(POLLIN);
    long size = receive_packet(keeper, answer);
    if (size < 0)
        end_helper();
    return size;
}

void join_keeper(struct welcome *welcome) {
    struct packet answer = {.head = {welcome, sizeof *welcome}};
    uint64_t signals = 1 << (WAKING_SIGNAL - 1);
    wakings = (int)kernel(SYS_signalfd4, -1, &signals, sizeof signals, SFD_NONBLOCK);
    keeper = connect_to_keeper(this_process.job);
    if (!send_hello(keeper, this_process.job, this_process.id,
                    (struct packet){.type = JOIN_AS_HELPER}))
        end_helper();
    while (!wait_for(&(struct pollfd){keeper, POLLIN, 0}, 1, JOINING_INTERVAL))
        check_program();
    if (receive_packet(keeper, &answer) < 0 || answer.descriptor_count != 1)
        end_helper();
    news = answer.descriptors[0];
}

static void ask_verdicts(const struct offer *offers, int count, struct verdict *verdicts) {
    ask((struct packet){OFFER, .head = {(void *)offers, count * sizeof *offers}},
        &(struct packet){.head = {verdicts, count * sizeof *verdicts}});
}

void offer_chunks(const struct offer *offers, int count, struct verdict *verdicts) {
    flush_to_keeper();
    ask_verdicts(offers, count, verdicts);
    bool has_published = false;
    for (int i = 0; i < count; i++)
        if (verdicts[i].answer == WANTED)
            has_published |=
                tell((struct packet){PUBLISH, .head = {(void *)&offers[i], sizeof *offers},
                                     .tail = {(void *)offers[i].place.address, offers[i].size}});
    if (has_published)
        ask_verdicts(offers, count, verdicts);
}

static void close_extent(void) {
    if (opened_file >= 0)
        kernel(SYS_close, opened_file);
    opened_file = -1;
    opened_extent = NO_EXTENT;
}

int open_extent(uint32_t extent) {
    if (extent == opened_extent)
        return opened_file;
    close_extent();
    struct packet answer = {0};
    ask((struct packet){OPEN_EXTENT, .head = {&extent, sizeof extent}}, &answer);
    opened_extent = extent;
    opened_file = answer.descriptor_count > 0 ? answer.descriptors[0] : -1;
    return opened_file;
}

void count_use(uint32_t extent, int32_t bytes) {
    for (int i = use_count - 1; i >= 0 && i >= use_count - 2; i--) {
        if (uses[i].extent == extent) {
            uses[i].bytes += bytes;
            return;
        }
    }
    if (use_count == MOST_ITEMS)
        flush_to_keeper();
    uses[use_count++] = (struct use){extent, bytes};
}

void withdraw(uint64_t fingerprint) {
    if (withdrawn_count == MOST_ITEMS)
        flush_to_keeper();
    if (fingerprint)
        withdrawn[withdrawn_count++] = fingerprint;
}

void flush_to_keeper(void) {
    if (use_count > 0)
        tell((struct packet){COUNT_USES, .head = {uses, use_count * sizeof *uses}});
    if (withdrawn_count > 0)
        tell((struct packet){WITHDRAW, .head = {withdrawn, withdrawn_count * sizeof *withdrawn}});
    use_count = withdrawn_count = 0;
    close_extent();
}

void complain(enum reason reason, const char *detail) {
    static bool has_complained[REASONS];
    if (has_complained[reason])
        return;
    has_complained[reason] = true;
    struct complaint complaint = {.reason = reason};
    memcpy(complaint.detail, detail, strnlen(detail, sizeof complaint.detail - 1));
    tell((struct packet){COMPLAIN, .head = {&complaint, sizeof complaint}});
}

bool await_news(int milliseconds) {
    struct pollfd files[] = {{news, POLLIN, 0}, {wakings, POLLIN, 0}};
    struct signalfd_siginfo unused;
    wait_for(files, 2, milliseconds);
    has_news |= files[0].revents && kernel(SYS_read, news, &unused, sizeof unused) > 0;
    if (files[1].revents)
        kernel(SYS_read, wakings, &unused, sizeof unused);
    return has_news;
}

void fetch_news(void take(struct place place)) {
    struct place places[MOST_ITEMS];
    while (has_news) {
        size_t count = ask((struct packet){.type = ASK_NEWS},
                           &(struct packet){.head = {places, sizeof places}}) /
                       sizeof *places;
        for (size_t i = 0; i < count; i++)
            take(places[i]);
        has_news = count == MOST_ITEMS;
        has_fetched = true;
    }
}

void catch_up(void) {
    if (has_fetched)
        tell((struct packet){.type = CATCH_UP});
    has_fetched = false;
}

bool do_others_lag(void) {
    bool has_lag = false;
    ask((struct packet){.type = ASK_LAG}, &(struct packet){.head = {&has_lag, sizeof has_lag}});
    return has_lag;
}
