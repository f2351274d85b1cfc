// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/helper/link.h"

#include "runtime/share/helper/helper.h"
#include "runtime/share/kernel.h"
#include "runtime/share/packet.h"
#include "runtime/share/program/process.h"

#include <errno.h>
#include <poll.h>
#include <string.h>

enum {
    CHECK_INTERVAL = 20, // Milliseconds.
    MOST_CHECKS = 250,   // The program may be stopped meanwhile.
};

static int keeper, news;
static bool has_news;
static struct use uses[MOST_ITEMS];
static uint64_t withdrawn[MOST_ITEMS];
static int use_count, withdrawn_count;
static uint32_t opened_extent;
static int opened_file = -1;

static long wait_for(int file, short events, int milliseconds) {
    struct pollfd wanted = {file, events, 0};
    struct timespec time = HLS_TIMESPEC(milliseconds * HLS_MILLISECOND);
    return kernel(SYS_ppoll, &wanted, 1, &time);
}

static void await_keeper(short event, long checks) {
    while (wait_for(keeper, event, CHECK_INTERVAL) <= 0) {
        check_program();
        if (--checks == 0)
            end_helper();
    }
}

static bool tell(struct packet packet) {
    await_keeper(POLLOUT, MOST_CHECKS);
    return send_packet(keeper, &packet);
}

static long ask(struct packet question, struct packet *answer) {
    if (!tell(question))
        end_helper();
    await_keeper(POLLIN, MOST_CHECKS);
    long size = receive_packet(keeper, answer);
    if (size < 0)
        end_helper();
    return size;
}

void join_keeper(void) {
    struct welcome welcome = {0};
    struct packet answer = {.head = {&welcome, sizeof welcome}};
    keeper = connect_to_keeper(this_process.job);
    if (!send_hello(keeper, this_process.job, this_process.id,
                    (struct packet){.type = JOIN_AS_HELPER}))
        end_helper();
    await_keeper(POLLIN, INT64_MAX);
    if (receive_packet(keeper, &answer) < 0 || answer.descriptor_count != 1)
        end_helper();
    news = answer.descriptors[0];
    helper.finds_pins = welcome.finds_pins;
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
    uint64_t count;
    has_news |= wait_for(news, POLLIN, milliseconds) > 0 &&
                kernel(SYS_read, news, &count, sizeof count) > 0;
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
    }
}
