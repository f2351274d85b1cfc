// SPDX-License-Identifier: LGPL-3.0-or-later
// Judges each write to a guarded page, and lets it through.
//
// A write that must not hide the next is *stepped*: the thread passes the guard for one
// instruction, and traps behind it. By default that happens only at the edges of `concurrent` data,
// which a loop over all of it cannot avoid. Elsewhere a thread's first write of each epoch stands
// for the rest.
//
// The handler takes locks and allocates. It can, because the thread is at a store to HLS data,
// which neither the C library's allocator nor the checks ever make.
#include "arch-context.h"
#include "arch-stores.h"
#include "runtime/check/blocks.h"
#include "runtime/check/effort.h"
#include "runtime/check/overlaps.h"
#include "runtime/check/parts.h"
#include "runtime/check/writers.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/mistakes.h"
#include "runtime/signals.h"
#include "runtime/stacks/source.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    STEPS_PER_EPOCH = 256,
    STEPS_IN_LONE_PAGE = 1024, // Without keys, if the data has no other page to fault on.
    STEPS_PER_MISTAKE = 1024,  // After so many, --check looks once per page.
    MOST_OPEN_PAGES = 8,       // For a loop that writes several arrays.
    FIRST_ABI_WITH_VISIBLE_ATOMICS = 2,
};

// How far a write is let through.
enum passage {
    OPENED, // That has been seen to.
    FOR_ONE_INSTRUCTION,
    FOR_THE_PAGE, // Until the rank has moved on, or its epoch ends.
    FOR_THE_EPOCH,
};

struct write {
    const char *address;
    const void *code;
    struct store store;
};

static __thread struct {
    unsigned epoch; // Of its rank, for the next two.
    int steps;
    bool may_hold_lock;
    int awaited_traps;
    bool blocks_traps;
    struct holds step_holds;
} thread __attribute__((tls_model("initial-exec")));

static struct sigaction earlier_fault_action, earlier_trap_action;

static bool is_fortran_line(const char *line) {
    const char *suffix = strcasestr(line, ".f");
    return suffix && suffix < line + strcspn(line, ":");
}

static const char *further_remedy(const struct write *write, const char *line) {
    if (write->store.is_atomic)
        return " or use atomics and mutexes; take a shared_ptr by reference";
    return is_fortran_line(line)
               ? "; in a call, pass a contiguous section, since gfortran copies others back"
               : "";
}

static unsigned report_write(const struct subject *subject, const struct write *write) {
    struct hls_trail trail = hls_source_trail(write->code);
    struct subject_text name = describe_subject(subject);
    int index = hls_current_index();
    if (current_rank()->regions > 0)
        return hls_mistake(
            index,
            "wrote to %s of scope %s in a 'single' of another scope at %s; give it a "
            "'single' of its own",
            name.text, hls_scope_name(subject->instance->scope), trail.text);
    return hls_mistake(
        index,
        "wrote to %s outside 'single' at %s%s%s; move the write into a 'single', or declare '%s' "
        "'concurrent' if ranks write disjoint parts%s",
        name.text, trail.text, subject->site ? "; it was allocated in the 'single' at " : "",
        subject->site ?: "", subject->variable->name, further_remedy(write, trail.text));
}

// A store that the rank made under a lock is no overlap, so none counts where a lock may have been
// taken unseen. Mutexes are mostly variables of their own, or at an end of one.
static bool is_surely_unlocked(void) {
    if (thread.may_hold_lock || writer.epoch_guards & guard_mask(EDGE))
        return false;
    return !uses_atomics || (has_keys && !writer.epoch_guards);
}

static void watch_store(const struct subject *subject, const struct write *write) {
    if (write->store.is_atomic)
        uses_atomics = thread.may_hold_lock = true;
    bool is_plain =
        !write->store.may_be_atomic || subject->variable->version >= FIRST_ABI_WITH_VISIBLE_ATOMICS;
    if (!is_plain || !is_surely_unlocked() || hls_current_index() == HLS_NO_INDEX)
        return;
    // A store may have begun on the page before, if that was open.
    bool is_whole = (uintptr_t)write->address % getpagesize() != 0 ||
                    (has_keys && hls_checks == HLS_CHECKS_EXACT && !writer.epoch_guards);
    size_t size = is_whole ? write->store.size : 1;
    struct range bytes = range_of(write->address, size);
    note_store(subject, bytes, write->code);
}

static bool wants_step(const char *address, bool is_small) {
    int most = has_keys ? STEPS_PER_EPOCH : is_small ? STEPS_IN_LONE_PAGE : 0;
    return guard_at(address) == EDGE && !thread.may_hold_lock &&
           (thread.steps++ < most || hls_checks == HLS_CHECKS_EXACT) && can_afford_steps();
}

static enum passage judge_part(const struct subject *subject, const struct write *write) {
    if (thread.epoch != current_rank()->epoch) {
        thread.epoch = current_rank()->epoch;
        thread.steps = 0;
        thread.may_hold_lock = false;
    }
    enum guard guard = guard_at(write->address);
    // A small block that is loose may lie beside others that are not.
    bool is_small = subject->pages.end - subject->pages.start == getpagesize();
    if (guard != EDGE && guard < FIRST_PART_GUARD)
        release_pages(subject->pages, subject->kind == CONCURRENT_DATA || is_small);
    if (subject->kind == CONCURRENT_DATA)
        watch_store(subject, write);
    bool steps = subject->instance->size > 1 && wants_step(write->address, is_small);
    spend_on_fault(steps);
    if (steps)
        return FOR_ONE_INSTRUCTION;
    if (has_keys || guard_at(write->address) != EDGE)
        return FOR_THE_EPOCH;
    // Other ranks write an open page unseen, so the one that a loop has left closes.
    if (can_afford_faults())
        release_holds_in(&current_rank()->epoch_holds, subject->pages);
    return FOR_THE_PAGE;
}

static enum passage judge(const struct write *write, enum hls_owner doer) {
    const struct hls_object *extent = hls_extent_at(write->address);
    if (region_may_write(extent)) {
        open_for_region(write->address);
        return OPENED;
    }
    if (doer == HLS_OF_MPI && !hls_ranks_are_processes()) { // No other tells when its call ends.
        open_for_call(write->address);
        return OPENED;
    }
    // Such as realloc, or a binding that stores its results after the call has ended.
    if (doer & HLS_OURS) {
        spend_on_fault(true);
        return can_afford_steps() ? FOR_ONE_INSTRUCTION : FOR_THE_PAGE;
    }
    if (extent->instance->size == 1 && current_rank()->regions == 0 &&
        hls_checks != HLS_CHECKS_EXACT) {
        set_guard(pages_around(extent->start, extent->size), NO_GUARD);
        return OPENED;
    }
    struct subject subject = subject_at(write->address);
    if (subject.kind != SINGLE_DATA)
        return judge_part(&subject, write);
    // Such as a shared library's worker, which may well be serving a region.
    if (hls_current_index() == HLS_NO_INDEX) {
        open_for_region(write->address);
        return OPENED;
    }
    bool is_rare = report_write(&subject, write) <= STEPS_PER_MISTAKE;
    return is_rare && can_afford_steps() ? FOR_ONE_INSTRUCTION : FOR_THE_PAGE;
}

static void step(const struct write *write, ucontext_t *context) {
    unseal_unwritten(write->address);
    if (!has_keys || write->store.is_repeated)
        hold_pages(&thread.step_holds, pages_around(write->address, write->store.size));
    if (write->store.is_repeated) {
        finish_repeated_store(context, write->store);
        release_holds(&thread.step_holds);
        return;
    }
    thread.awaited_traps += !is_stepping(context);
    thread.blocks_traps |= sigismember(&context->uc_sigmask, SIGTRAP);
    sigdelset(&context->uc_sigmask, SIGTRAP);
    set_stepping(context, true);
    set_rights_in(context, ALL_GUARDS);
}

static void pass_page(const struct write *write) {
    struct holds *holds = &current_rank()->epoch_holds;
    if (holds->count >= MOST_OPEN_PAGES && can_afford_faults())
        release_holds(holds);
    hold_pages(holds, pages_around(write->address, MAX(write->store.size, WIDEST_STORE)));
}

static void let_through(const char *address, ucontext_t *context) {
    struct write write = {address, interrupted_code(context), describe_store(context)};
    enum passage passage = judge(&write, hls_doer_of(write.code));
    if (passage == FOR_ONE_INSTRUCTION) {
        step(&write, context);
        return;
    }
    if (passage == FOR_THE_PAGE)
        pass_page(&write);
    else if (passage == FOR_THE_EPOCH)
        writer.epoch_guards |= guard_mask(guard_at(address));
    if (!is_stepping(context))
        set_rights_in(context, writer_rights());
}

// A thread may lack its due: it is older than the keys, or in a handler that we did not start.
static bool handle_fault(const siginfo_t *details, ucontext_t *context) {
    if ((details->si_code != SEGV_ACCERR && details->si_code != SEGV_PKUERR) ||
        !hls_is_shared(details->si_addr))
        return false;
    if ((!is_stepping(context) && set_rights_in(context, writer_rights())) || copy_new_guards())
        return true;
    if (!fault_is_write(context) ||
        (details->si_code == SEGV_ACCERR && is_programs_protection(details->si_addr)))
        return false;
    hls_block_signals();
    if (guard_at(details->si_addr) != NO_GUARD)
        let_through(details->si_addr, context);
    await_next_collective();
    return true;
}

static bool handle_trap(const siginfo_t *details, ucontext_t *context) {
    if (details->si_code != TRAP_TRACE || thread.awaited_traps == 0)
        return false;
    thread.awaited_traps--;
    if (thread.blocks_traps)
        sigaddset(&context->uc_sigmask, SIGTRAP);
    thread.blocks_traps = false;
    set_stepping(context, false);
    set_rights_in(context, writer_rights());
    release_holds(&thread.step_holds);
    return true;
}

bool hls_check_signal(int number, const siginfo_t *details, void *context) {
    int saved_errno = errno;
    set_rights(writer_rights());
    bool handled = (number == SIGSEGV && handle_fault(details, context)) ||
                   (number == SIGTRAP && handle_trap(details, context));
    errno = saved_errno;
    return handled;
}

void hls_check_input(void *buffer, size_t size) {
    copy_new_guards();
    if (guard_at(buffer) != NO_GUARD) {
        struct write write = {buffer, __builtin_return_address(0), {.size = size}};
        judge(&write, hls_doer_of(write.code));
        await_next_collective();
        unseal_unwritten(buffer);
        if (!has_keys)
            hold_pages(&writer.input_holds, pages_around(buffer, size));
    }
    writer.inputs++;
    set_rights(writer_rights());
}

void hls_check_input_done(void) {
    if (--writer.inputs > 0)
        return;
    set_rights(writer_rights());
    release_holds(&writer.input_holds);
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

void hls_check_prepare(void) {
    take_keys();
}

void hls_check_start(void) {
    hls_blocks_start();
    start_writers();
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sigaction(SIGSEGV, &action, &earlier_fault_action);
    sigaction(SIGTRAP, &action, &earlier_trap_action);
}

bool hls_check_finish(void) {
    for (int index = 0; index < hls_job->node_size; index++)
        confirm_suspicions(index);
    if (!hls_report_mistakes())
        return false;
    fprintf(stderr, "%s: --check failed\n", hls_speaker);
    return true;
}
