// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/helper/pace.h"

#include "runtime/share/helper/helper.h"
#include "runtime/share/helper/link.h"
#include "runtime/share/helper/room.h"
#include "runtime/share/kernel.h"
#include "runtime/share/proc.h"

#include <sys/param.h>

enum {
    MEBIBYTE = 1 << 20,
    LONGEST_INTERVAL = 16,
    RUSH_LENGTH = 100,
    RUSH_BYTES = 64 * MEBIBYTE,
    LONG_PAUSE = 2000,
    LAG_BYTES = 4 * MEBIBYTE,
    FASTEST_FILL = 4 * MEBIBYTE, // By one thread in a millisecond, on huge pages.
    ROOM_INTERVAL = 256,
    // Credit is in nanoseconds of the helper's processor time.
    CREDIT_PER_MILLISECOND = HLS_MILLISECOND / 250,
    MOST_CREDIT = 50 * HLS_MILLISECOND,
    FIRST_CREDIT = 2 * HLS_MILLISECOND,
    SMALL_DEBT = 4 * HLS_MILLISECOND,
    BYTES_PER_DEBT = 4,
    BYTES_GROWN_PER_CREDIT = 96,
    BYTES_MERGED_PER_CREDIT = 8,
    // To merge a byte and lose it again costs two to four nanoseconds. This much loss is thus 3%.
    LOSS_PER_MILLISECOND = HLS_MILLISECOND / 100,
    SMALL_LOSS = 8 * MEBIBYTE,
};

static int statm;
static int64_t private_now, height, unexplained;
static int64_t credit = FIRST_CREDIT, round_start, last_round;
static int64_t last_growth, last_waiter, private_at_last_hold, probe_time;
static int64_t shared, most_shared, loss;
static int64_t pause_end, pause_length;
static bool has_grown, has_paid_off, has_held;
static int64_t hope; // How much more memory may grow in vain before a rush ends.

// The reserve is what the job can fill while its helpers sleep. The limit is near with less room.
static int64_t room = INT64_MAX / 2, reserve = 1, fillers = 1, room_at_review = INT64_MAX;
static int64_t next_measurement, growth_unmeasured;
static bool has_pressure, has_filled;

void start_pace(int file) {
    statm = file;
}

static bool is_limit_near(void) {
    return room < reserve;
}

static bool needs_review(void) {
    return is_limit_near() && room < room_at_review / 2 - MEBIBYTE;
}

static void update_room(void) {
    room = measure_room();
    fillers = count_fillers();
    reserve = fillers * FASTEST_FILL * LONGEST_INTERVAL;
    next_measurement = helper.now + ROOM_INTERVAL;
    growth_unmeasured = 0;
}

// If each helper looks when its program has had that share, they cannot all miss the reserve.
static void watch_room(int64_t growth, bool has_news) {
    growth_unmeasured += MAX(growth, 0);
    if (has_news || helper.now >= next_measurement ||
        growth_unmeasured > MAX((room - reserve) / (2 * fillers), MEBIBYTE / 2))
        update_room();
    has_filled |= private_now - private_at_last_hold >= smallest_batch();
    has_pressure |= is_limit_near() && (has_filled || has_news || needs_review());
}

static void follow_memory(bool has_news) {
    int64_t before = private_now;
    private_now = private_bytes(statm);
    private_at_last_hold = MIN(private_at_last_hold, private_now);
    watch_room(private_now - before, has_news);
    // The other ranks may have taken the room that this one once had.
    height = is_limit_near() ? MIN(height, before) : height;
    if (private_now > height) {
        has_grown = true;
        credit += (private_now - height) / BYTES_GROWN_PER_CREDIT;
        hope -= private_now - height;
        height = private_now;
        last_growth = helper.now;
    }
    if (has_grown || has_credit())
        unexplained += MAX(private_now - before, 0);
}

void begin_round(bool has_news, bool has_waiters) {
    int64_t passed = helper.now - last_round;
    last_round = helper.now;
    last_waiter = has_waiters ? helper.now : last_waiter;
    has_grown = has_filled = has_pressure = has_paid_off = has_held = false;
    follow_memory(has_news);
    credit = MIN(credit + passed * CREDIT_PER_MILLISECOND, MOST_CREDIT);
    loss = MAX(loss - passed * LOSS_PER_MILLISECOND, 0);
}

void note_hold(void) {
    has_held = true;
    follow_memory(false);
}

void begin_spending(void) {
    round_start = round_start ?: read_clock(CLOCK_THREAD_CPUTIME_ID);
}

static int64_t spent(void) {
    return round_start ? read_clock(CLOCK_THREAD_CPUTIME_ID) - round_start : 0;
}

void end_round(void) {
    if (!has_paid_off || least_age() > 0)
        credit -= spent();
    // One slow round, as when the machine is swapping, must not end the work for minutes.
    credit = MAX(credit, -(SMALL_DEBT + private_now / BYTES_PER_DEBT));
    round_start = 0;
    private_at_last_hold = has_held ? private_now : private_at_last_hold;
    // A program that was held has not stopped growing, however long that took.
    last_growth = has_held && has_filled ? helper.now : last_growth;
    pause_length = has_held && !is_paused() ? 0 : pause_length;
    hope = has_paid_off ? RUSH_BYTES : hope;
}

int round_interval(void) {
    if (helper.now - last_waiter < LONGEST_INTERVAL ||
        ((hope > 0 || is_limit_near()) && helper.now - last_growth < RUSH_LENGTH))
        return 1;
    int64_t longest = MIN(MAX(room / (fillers * FASTEST_FILL) / 2, 2), LONGEST_INTERVAL);
    return (int)MIN(3 + (helper.now - last_growth) / 32, longest);
}

bool is_growing(void) {
    return has_grown;
}

bool has_credit(void) {
    return credit > 0 && credit > spent();
}

bool is_outrun(void) {
    return private_bytes(statm) - height >= LAG_BYTES;
}

bool is_pressed(void) {
    return has_pressure;
}

bool is_last_resort(void) {
    return has_pressure && room < reserve / 4;
}

bool take_review(void) {
    bool is_due = has_pressure && needs_review();
    room_at_review = is_due ? room : room_at_review;
    return is_due;
}

bool may_wait_for_others(void) {
    return has_pressure && has_filled && measure_room() < reserve;
}

int64_t take_unexplained_growth(void) {
    int64_t bytes = unexplained >= MEBIBYTE / 2 ? unexplained : 0;
    unexplained -= bytes;
    return bytes;
}

void note_found_pages(int64_t bytes) {
    unexplained = MAX(unexplained - bytes, 0);
}

void note_match(void) {
    has_paid_off = true;
}

void note_loss(int64_t bytes) {
    shared -= bytes;
    loss += bytes;
}

void note_batch(int64_t merged_bytes, int64_t probe_nanoseconds) {
    probe_time = probe_nanoseconds;
    // After a fork, the program's first write to each of its pages is a fault.
    if (merged_bytes < smallest_batch())
        credit -= private_now / 16 + (merged_bytes > 0 && least_age() == 0 ? 0 : probe_time);
    has_paid_off |= merged_bytes > 0;
    if (least_age() == 0 && merged_bytes >= smallest_batch())
        credit = MAX(credit, 0) + merged_bytes / BYTES_MERGED_PER_CREDIT;
    shared += merged_bytes;
    most_shared = MAX(most_shared, shared);
    height = private_at_last_hold = private_now = private_bytes(statm);
}

// One rewrite of everything is free, since tables are often built in two passes. What has not
// been shared counts too, or sorting a small table would spoil the filling of a large one.
int64_t least_age(void) {
    if (loss <= MAX(most_shared, shared + private_now) + SMALL_LOSS || is_last_resort())
        return 0;
    complain(IS_REWRITTEN, "");
    return MAX(most_shared / LOSS_PER_MILLISECOND, 1000);
}

int64_t smallest_batch(void) {
    int64_t cheap = MAX(private_now / 64, probe_time / 2);
    return MAX(MIN(cheap, room / (8 * fillers)), MEBIBYTE / 2);
}

int64_t largest_batch(void) {
    return 4 * smallest_batch();
}

bool is_batch_due(int64_t bytes, int64_t since) {
    return bytes >= smallest_batch() ||
           (bytes > 0 && helper.now - since >= LONGEST_INTERVAL && has_credit());
}

bool is_filling(void) {
    return hope > 0 && helper.now - last_growth < LONGEST_INTERVAL && least_age() == 0;
}

bool is_rush(void) {
    return is_filling() && has_grown && has_filled;
}

// Without a bound, since each stop makes a few system calls begin their time limit anew.
void pause_work(void) {
    pause_length += pause_length / 2 + 1;
    pause_end = helper.now + pause_length;
    if (pause_length >= LONG_PAUSE)
        complain(IS_BUSY, "");
}

bool is_paused(void) {
    return helper.now < pause_end;
}
