// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/helper/pace.h"

#include "runtime/share/helper/helper.h"
#include "runtime/share/helper/link.h"
#include "runtime/share/kernel.h"
#include "runtime/share/proc.h"

#include <sys/param.h>

enum {
    MEBIBYTE = 1 << 20,
    LONGEST_INTERVAL = 16,
    RUSH_LENGTH = 100,
    RUSH_BYTES = 64 * MEBIBYTE,
    LONG_PAUSE = 2000,
    // Credit is in nanoseconds of the helper's processor time.
    CREDIT_PER_MILLISECOND = HLS_MILLISECOND / 250,
    MOST_CREDIT = 50 * HLS_MILLISECOND,
    FIRST_CREDIT = 2 * HLS_MILLISECOND,
    SMALL_DEBT = 4 * HLS_MILLISECOND,
    BYTES_PER_DEBT = 4,
    BYTES_GROWN_PER_CREDIT = 32,
    BYTES_MERGED_PER_CREDIT = 8,
    // To merge a byte and lose it again costs two to four nanoseconds. This much loss is thus 3%.
    LOSS_PER_MILLISECOND = HLS_MILLISECOND / 100,
    SMALL_LOSS = 8 * MEBIBYTE,
};

static int statm;
static int64_t private_now, height, unexplained;
static int64_t credit = FIRST_CREDIT, round_start, last_round;
static int64_t last_growth, private_at_last_hold, probe_time;
static int64_t shared, most_shared, loss;
static int64_t pause_end, pause_length;
static bool has_grown, has_paid_off;
static int64_t hope; // How much more memory may grow in vain before a rush ends.

void start_pace(int file) {
    statm = file;
}

void begin_round(void) {
    int64_t passed = helper.now - last_round;
    int64_t before = private_now;
    last_round = helper.now;
    private_now = private_bytes(statm);
    private_at_last_hold = MIN(private_at_last_hold, private_now);
    has_grown = private_now > height;
    has_paid_off = false;
    if (has_grown) {
        credit += (private_now - height) / BYTES_GROWN_PER_CREDIT;
        hope -= private_now - height;
        height = private_now;
        last_growth = helper.now;
    }
    if (has_grown || has_credit())
        unexplained += MAX(private_now - before, 0);
    credit = MIN(credit + passed * CREDIT_PER_MILLISECOND, MOST_CREDIT);
    loss = MAX(loss - passed * LOSS_PER_MILLISECOND, 0);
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
    private_at_last_hold = is_rush() ? private_now : private_at_last_hold;
    hope = has_paid_off ? RUSH_BYTES : hope;
}

int round_interval(void) {
    if (hope > 0 && helper.now - last_growth < RUSH_LENGTH)
        return 1;
    return (int)MIN(3 + (helper.now - last_growth) / 64, LONGEST_INTERVAL);
}

bool is_growing(void) {
    return has_grown;
}

bool has_credit(void) {
    return credit > 0 && credit > spent();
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
    pause_length = 0;
}

// One rewrite of everything is free, since tables are often built in two passes. What has not
// been shared counts too, or sorting a small table would spoil the filling of a large one.
int64_t least_age(void) {
    if (loss <= MAX(most_shared, shared + private_now) + SMALL_LOSS)
        return 0;
    complain(IS_REWRITTEN, "");
    return MAX(most_shared / LOSS_PER_MILLISECOND, 1000);
}

int64_t smallest_batch(void) {
    return MAX(MAX(MEBIBYTE / 2, private_now / 64), probe_time / 2);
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
    return is_filling() && has_grown && private_now - private_at_last_hold >= smallest_batch();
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
