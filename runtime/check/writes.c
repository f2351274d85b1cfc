// SPDX-License-Identifier: LGPL-3.0-or-later
// Judges each write to a protected page, and lets it through.
//
// Protection is the whole process's, so while an area is open for one write, others go unseen. A
// guilty instruction is therefore single-stepped, and the area closed right behind it. That is too
// slow for a loop over a table, so once it has been seen often enough the area is left open.
//
// The handler takes locks and allocates. It can, because the thread is at a store to HLS data,
// which neither the C library's allocator nor the check ever makes.
#include "arch-context.h"
#include "runtime/check/areas.h"
#include "runtime/check/blocks.h"
#include "runtime/check/check.h"
#include "runtime/check/findings.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/stacks/source.h"
#include "runtime/storage/variables.h"
#include "runtime/sync/region.h"

#include <errno.h>

enum {
    MOST_STEPS = 32,
    // A rank that polls MPI closes areas all the time, and would starve one that copies into them.
    FAULTS_BEFORE_HOLDING = 4,
};

bool hls_checking;

static __thread struct {
    int allowances;
    int allowed_faults;
    bool stepping;
} thread __attribute__((tls_model("initial-exec")));

static struct sigaction earlier_fault_action, earlier_trap_action;

// An extent of copies is watched for the one copy that it holds.
static bool is_watched(const struct hls_object *object) {
    if (object->type == HLS_COPY)
        return !(object->copy->definition->descriptor->flags & HLS_VARIABLE_CONCURRENT);
    return object->heap && hls_is_shared(object->start);
}

static void watch(struct hls_object *object) {
    add_area(hls_extent_at(object->start), object->copy ? object->name : NULL);
    if (thread.allowances > 0)
        hold_range(object->start, object->size);
}

// The instance's data is opened at once, so that any system call can fill it.
void hls_check_allow(const struct hls_instance *instance) {
    if (thread.allowances++ == 0)
        close_areas();
    if (instance)
        hold_instance(instance);
}

void hls_check_forbid(void) {
    if (--thread.allowances > 0)
        return;
    thread.allowed_faults = 0;
    release_holds();
}

static bool find_watched_block(const char *address, struct target *target) {
    struct hls_block block;
    if (!hls_find_block(address, &block) || !block.root)
        return false;
    const struct hls_variable *variable = block.root->definition->descriptor;
    *target = (struct target){variable->name, true, block.site};
    return !(variable->flags & HLS_VARIABLE_CONCURRENT);
}

// Returns how often this rank has been found guilty of the write, which is 0 if it is allowed.
static unsigned judge(const struct area *area, const char *address, const void *code) {
    int index = hls_current_index();
    if (thread.allowances > 0 || hls_current_heap || index == HLS_NO_INDEX ||
        hls_region_site(index))
        return 0;
    struct target target = {.name = area->name};
    if (hls_is_runtimes_doing(code) || (!area->name && !find_watched_block(address, &target)))
        return 0;
    return add_finding(hls_source_line(hls_users_code(code)), target);
}

void hls_check_input(void *buffer, size_t size) {
    const struct area *area = size > 0 ? area_at(buffer) : NULL;
    if (area)
        judge(area, buffer, __builtin_return_address(0));
    thread.allowances++;
    if (area)
        hold_range(buffer, size);
}

static bool let_through(const char *address, ucontext_t *context) {
    struct area *area = area_at(address);
    if (!area || !fault_is_write(context))
        return false;
    unsigned count = judge(area, address, interrupted_code(context));
    if (thread.allowances > 0 && ++thread.allowed_faults > FAULTS_BEFORE_HOLDING)
        hold_range(address, 1);
    else
        open_briefly(area);
    if (count > 0 && count <= MOST_STEPS && !sigismember(&context->uc_sigmask, SIGTRAP)) {
        thread.stepping = true;
        set_stepping(context, true);
    }
    return true;
}

bool hls_check_signal(int number, const siginfo_t *details, void *context) {
    int saved_errno = errno;
    bool is_step = number == SIGTRAP && details->si_code == TRAP_TRACE && thread.stepping;
    if (is_step) {
        thread.stepping = false;
        set_stepping(context, false);
        close_areas();
    }
    bool handled = is_step || (number == SIGSEGV && details->si_code == SEGV_ACCERR &&
                               let_through(details->si_addr, context));
    errno = saved_errno;
    return handled;
}

static void handle(int number, siginfo_t *details, void *context) {
    if (hls_checking && hls_check_signal(number, details, context))
        return;
    const struct sigaction *earlier =
        number == SIGSEGV ? &earlier_fault_action : &earlier_trap_action;
    if (earlier->sa_flags & SA_SIGINFO) {
        earlier->sa_sigaction(number, details, context);
    } else {
        sigaction(number, earlier, NULL);
        raise(number);
    }
}

static void report_before_stopping(void) {
    hls_check_report();
}

void hls_check_start(void) {
    static struct hls_subscriber subscriber = {
        .follows = is_watched,
        .added = watch,
        .needs_objects_apart = true,
        .writing_begins = hls_check_allow,
        .writing_ends = hls_check_forbid,
        .barrier_begins = close_areas,
    };
    hls_subscribe(&subscriber);
    hls_checking = true;
    hls_last_words = report_before_stopping;
    start_areas();
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sigaction(SIGSEGV, &action, &earlier_fault_action);
    sigaction(SIGTRAP, &action, &earlier_trap_action);
}
