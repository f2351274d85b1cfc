// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/helper/helper.h"

#include "runtime/share/helper/hold.h"
#include "runtime/share/helper/link.h"
#include "runtime/share/helper/merge.h"
#include "runtime/share/helper/pace.h"
#include "runtime/share/helper/replace.h"
#include "runtime/share/helper/room.h"
#include "runtime/share/helper/survey.h"
#include "runtime/share/kernel.h"
#include "runtime/share/proc.h"
#include "runtime/share/program/gate.h"
#include "runtime/share/program/lead.h"
#include "runtime/share/program/process.h"
#include "runtime/share/program/regions.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>

enum {
    LONGEST_HOLD = 2000, // Milliseconds, after which no further batch is begun.
    SHORT_SLICE = HLS_MILLISECOND / 10,
};

struct helper helper;

static void *after_fault[5];
static volatile bool is_reading;
static int64_t start;

void end_helper(void) {
    for (;;)
        kernel(SYS_exit);
}

void check_program(void) {
    int64_t birth = 0;
    struct iovec here = {&birth, sizeof birth}, there = {&this_process.birth, sizeof birth};
    kernel(SYS_process_vm_readv, this_process.id, &here, 1, &there, 1);
    if (birth != this_process.birth)
        end_helper();
}

// Not a crash in any case: old kernels end all who share the memory of a process that dumps core.
static void handle_fault(int signal) {
    (void)signal;
    if (!is_reading)
        end_helper();
    is_reading = false;
    __builtin_longjmp(after_fault, 1);
}

bool try_reading(void function(void *context), void *context) {
    if (__builtin_setjmp(after_fault))
        return false;
    is_reading = true;
    function(context);
    is_reading = false;
    return true;
}

// It starts with all signals blocked, so those for the job's process group pass it by.
static void take_signals(void) {
    struct hls_kernel_sigaction usual = {0}, fault = HLS_KERNEL_SIGACTION(handle_fault, SA_NODEFER);
    uint64_t taken = 1 << (SIGSEGV - 1) | 1 << (SIGBUS - 1) | 1 << (SIGALRM - 1);
    kernel(SYS_rt_sigaction, SIGSEGV, &fault, NULL, sizeof taken);
    kernel(SYS_rt_sigaction, SIGBUS, &fault, NULL, sizeof taken);
    kernel(SYS_rt_sigaction, SIGALRM, &usual, NULL, sizeof taken);
    kernel(SYS_rt_sigaction, SIGCHLD, &usual, NULL, sizeof taken);
    kernel(SYS_rt_sigprocmask, SIG_UNBLOCK, &taken, NULL, sizeof taken);
}

static bool close_inherited(int descriptor, void *folder) {
    if (descriptor != *(int *)folder)
        kernel(SYS_close, descriptor);
    return true;
}

static int open_or_end(const char *path) {
    long file = kernel(SYS_openat, AT_FDCWD, path, O_RDONLY);
    if (file < 0)
        end_helper();
    return (int)file;
}

// From Linux 6.12 on, a short slice lets it in at once on the core of a rank that is filling
// memory.
static void ask_for_short_slices(void) {
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t slice, deadline, period;
    } scheduling = {0};
    if (kernel(SYS_sched_getattr, 0, &scheduling, sizeof scheduling) != 0)
        return;
    scheduling.slice = SHORT_SLICE;
    kernel(SYS_sched_setattr, 0, &scheduling);
}

static void settle_in(void) {
    kernel(SYS_prctl, PR_SET_NAME, "hlsshare-helper");
    take_signals();
    kernel(SYS_close, 0);
    int descriptors = open_or_end("/proc/self/fd");
    for_each_number(descriptors, close_inherited, &descriptors);
    ask_for_short_slices();
    helper.pagemap = open_or_end("/proc/self/pagemap");
    helper.threads = open_or_end(path_with("/proc/", this_process.id, "/task").text);
    char setting[64];
    read_text(AT_FDCWD, "/sys/kernel/mm/transparent_hugepage/enabled", setting, sizeof setting);
    helper.has_huge_pages_always = strstr(setting, "[always]");
    start = read_clock(CLOCK_MONOTONIC);
    start_pace(open_or_end("/proc/self/statm"));
}

static void read_time(void) {
    helper.now = (read_clock(CLOCK_MONOTONIC) - start) / HLS_MILLISECOND + 1;
}

static bool merge_batch(void) {
    await_news(0);
    fetch_news(take_news);
    survey(largest_batch());
    return is_batch_due(queued_bytes(), queued_since()) && merge_queue();
}

// The program stays stopped while there is a backlog, so it cannot fill memory faster than this.
// Near the limit, the backlogs of the other helpers count too.
static void merge_backlog(void) {
    if (!hold_program())
        return;
    for (int64_t end = helper.now + LONGEST_HOLD; helper.now < end && !is_paused(); read_time()) {
        if (merge_batch())
            continue;
        catch_up();
        if (!may_wait_for_others() || !do_others_lag())
            break;
        await_news(1);
    }
}

// A program that is filling shared data must not run on while this waits for the keeper.
static void work(bool has_news, bool has_waiters) {
    begin_round(has_news, has_waiters);
    if (is_pressed() || is_rush() || (has_news && is_filling())) {
        merge_backlog();
    } else if (!is_filling()) {
        fetch_news(take_news);
        survey(smallest_batch());
        if (is_batch_due(queued_bytes(), queued_since()))
            merge_backlog();
    }
    make_huge_pages();
    flush_to_keeper();
    end_round();
}

static void join(void) {
    struct welcome welcome = {0};
    join_keeper(&welcome);
    helper.finds_pins = welcome.finds_pins;
    start_room(&welcome);
    own_gate();
}

int run_helper(void *unused) {
    (void)unused;
    settle_in();
    join();
    // Even if it has given up, since the keeper counts what is shared for as long as it stays.
    for (bool has_news = false;; has_news = await_news(round_interval())) {
        bool has_waiters = take_waiters();
        check_program();
        read_time();
        if (has_lacked_slots)
            complain(TOO_MANY_REGIONS, "");
        if (this_process.has_given_up)
            complain(this_process.has_given_up, this_process.detail);
        if (this_process.has_given_up || is_paused())
            fetch_news(take_news);
        else
            work(has_news, has_waiters);
        catch_up();
        // Last, since the program may take this core at once.
        release_waiters();
        release_program();
    }
}
