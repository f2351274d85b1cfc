// SPDX-License-Identifier: LGPL-3.0-or-later
// Finds the calls that change each object, from the faults on watched pages. A *writer* is one call
// stack that writes one object. The art is to let it go on quickly, and yet to see the next writer:
//
//   - Its first stores, and those to a block's last page, are *stepped*: the page is open for one
//     instruction. A loop that has ended thus leaves nothing open. For a writer that descends, as
//     memcpy does on some processors, that goes for the first page too.
//   - Otherwise it gets a window of pages, which closes as it opens the next. Windows grow.
//   - Once they have grown large, it gets the whole block.
//
// All closes again when a new writer appears, a watched block comes or goes, or ranks are compared.
#include "arch-context.h"
#include "arch-stores.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/tree.h"
#include "runtime/process/process.h"
#include "tools/collector/digest.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"
#include "tools/collector/watch.h"

#include <sys/mman.h>
#include <sys/param.h>

enum {
    FIRST_STEPS = 16, // Of a writer, like the next.
    MOST_STEPS = HLS_PAGE_SIZE + FIRST_STEPS,
    STEPS_PER_RANK = 100000, // At some ten microseconds each.
    FAULTS_PER_PAGE = 8,     // So many widen a window by one page.
    WINDOWS_PER_BLOCK = 8,   // A wider one, of at least the next many pages, is the whole block.
    LEAST_WIDE_WINDOW = 16,
    MOST_HELD = 32, // Pages that one instruction writes.
};

struct writer {
    uint64_t key;
    struct raw_write *entry; // NULL if it writes no object, or is none of the program's code.
    long latest_round;
    size_t steps, windows;
    struct span window;
    bool descends;
};

struct rank {
    HLS_APART struct site collective; // The latest of all ranks.
    size_t steps;
};

static struct rank *ranks;

static __thread struct {
    int held_count;
    struct hold {
        struct ledger *ledger;
        struct span bytes;
    } held[MOST_HELD];
    bool blocks_traps;
    uintptr_t unexplained_fault;
} thread;

static int compare_writers(const void *left, const void *right) {
    return HLS_COMPARE(((const struct writer *)left)->key, ((const struct writer *)right)->key);
}

// Once two threads have stored to an object, what it holds depends on how far each has come.
static uint64_t past_of(const struct block *block) {
    struct object *object = block->object;
    object->first_writer = object->first_writer ?: pthread_self();
    object->has_several_writers |= !pthread_equal(object->first_writer, pthread_self());
    return object->has_several_writers || block->is_of_file ? 0 : glance_at(block);
}

// `block` may be NULL.
static struct writer *writer_for(struct ledger *ledger, const struct block *block,
                                 enum raw_action action, const struct site *site, size_t offset) {
    uint64_t key = mix(mix(block ? block->object->key : 0, site->key), action);
    struct writer *writer =
        hls_find(&(struct writer){.key = key}, &ledger->writers, compare_writers);
    if (!writer) {
        writer = hls_allocate(1, sizeof *writer);
        *writer = (struct writer){key, .latest_round = -1};
        hls_insert(writer, &ledger->writers, compare_writers);
        if (block && site->key) {
            entry_of(ledger, block->object)->has_writes = true;
            struct raw_write entry = {block->object->key,   site->key,        offset,
                                      .rank = ledger->rank, .action = action, .stack = site->stack};
            entry.past = action == RAW_STORE ? past_of(block) : 0;
            writer->entry = append_entry(RAW_WRITE, &entry, sizeof entry, NULL);
            close_all(ledger);
        }
    }
    long round = collectives_begun(ledger->index);
    if (writer->entry && writer->latest_round != round)
        writer->entry->rounds++;
    writer->latest_round = round;
    return writer;
}

void note_action(struct ledger *ledger, const struct block *block, enum raw_action action,
                 const struct site *site) {
    if (site->has_users_code)
        writer_for(ledger, block, action, site, 0);
}

// Returns it locked, or NULL. MPI writes other ranks' memory too.
static struct ledger *ledger_watching(uintptr_t address) {
    int first = MAX(hls_current_index(), 0);
    for (int i = 0; i < hls_job->node_size; i++) {
        struct ledger *ledger = ledger_at((first + i) % hls_job->node_size);
        pthread_mutex_lock(&ledger->lock);
        if (watch_at(ledger, address))
            return ledger;
        pthread_mutex_unlock(&ledger->lock);
    }
    return NULL;
}

static struct writer *writer_at(struct ledger *ledger, const struct block *block, uintptr_t address,
                                const struct site *site) {
    // What another rank delivers in a collective is the doing of the owner's own call.
    int index = hls_current_index();
    if (index != HLS_NO_INDEX && site->key && site->key == ranks[index].collective.key &&
        site->is_in_mpi && ranks[ledger->index].collective.key)
        site = &ranks[ledger->index].collective;
    return writer_for(ledger, block, site->is_in_mpi ? RAW_RECEIVE : RAW_STORE, site,
                      block ? address - block->start : 0);
}

static struct span extent_of(const struct ledger *ledger, const struct block *block,
                             uintptr_t address) {
    if (!block)
        return (struct span){address, address + 1};
    return (struct span){MAX(block->start, watch_at(ledger, address)->pages.start),
                         block->start + block->size};
}

static bool wants_step(const struct ledger *ledger, struct writer *writer, struct span extent,
                       uintptr_t address) {
    size_t *steps_of_rank = &ranks[ledger->index].steps;
    bool is_at_end = address / HLS_PAGE_SIZE == (extent.end - 1) / HLS_PAGE_SIZE ||
                     (writer->descends && address / HLS_PAGE_SIZE == extent.start / HLS_PAGE_SIZE);
    if (writer->steps >= FIRST_STEPS &&
        !(is_at_end && writer->steps < MOST_STEPS && *steps_of_rank < STEPS_PER_RANK))
        return false;
    writer->steps++;
    ++*steps_of_rank;
    return true;
}

static void open_window(struct ledger *ledger, struct writer *writer, struct span extent,
                        struct span written) {
    size_t width = (++writer->windows / FAULTS_PER_PAGE + 1) * HLS_PAGE_SIZE;
    if (width > MAX((extent.end - extent.start) / WINDOWS_PER_BLOCK,
                    (size_t)LEAST_WIDE_WINDOW * HLS_PAGE_SIZE)) {
        leave_open(ledger, (struct span){extent.start, MAX(extent.end, written.end)});
        return;
    }
    // A store may have begun on the page before.
    struct span window = {MAX(written.start - WIDEST_STORE, extent.start),
                          MIN(written.start + width, (extent.end - 1) & -HLS_PAGE_SIZE)};
    if (writer->descends)
        window.start = MIN(written.start, MAX(written.start - MIN(width, written.start),
                                              roundup(extent.start + 1, HLS_PAGE_SIZE)));
    window.end = MAX(window.end, written.end);
    close_pages(ledger, writer->window);
    leave_open(ledger, writer->window = window);
}

// Returns whether the bytes must close after this write. The caller then opens them.
static bool admit(struct ledger *ledger, struct span written, const struct site *site) {
    const struct block *block = block_at(ledger, written.start);
    block = block && block->is_live ? block : NULL;
    struct writer *writer = writer_at(ledger, block, written.start, site);
    struct span extent = extent_of(ledger, block, written.start);
    if (writer->window.end)
        writer->descends =
            written.start / HLS_PAGE_SIZE + 1 == writer->window.start / HLS_PAGE_SIZE;
    if (!wants_step(ledger, writer, extent, written.start)) {
        open_window(ledger, writer, extent, written);
        return false;
    }
    close_pages(ledger, writer->window);
    writer->window = (struct span){0};
    return true;
}

static void step(struct ledger *ledger, struct span written, ucontext_t *context) {
    open_pages(ledger, written);
    if (thread.held_count < MOST_HELD)
        thread.held[thread.held_count++] = (struct hold){ledger, written};
    thread.blocks_traps |= sigismember(&context->uc_sigmask, SIGTRAP);
    sigdelset(&context->uc_sigmask, SIGTRAP);
    set_stepping(context, true);
}

static void let_through(struct ledger *ledger, uintptr_t address, const struct site *site,
                        ucontext_t *context) {
    struct store store = describe_store(context);
    struct span written = {address, address + 1};
    // A repeated store would trap for each item.
    if (store.is_repeated && store.size <= watch_at(ledger, address)->pages.end - address) {
        written.end = address + store.size;
        bool closes = admit(ledger, written, site);
        open_pages(ledger, written);
        finish_repeated_store(context, store);
        if (closes)
            close_pages(ledger, written);
    } else if (is_stepping(context) || admit(ledger, written, site)) {
        step(ledger, written, context);
    }
}

static bool handle_fault(uintptr_t address, ucontext_t *context) {
    // The program's own handler has interrupted the collector, which may hold any lock.
    if (is_inside_collector())
        return mprotect((void *)(address & -HLS_PAGE_SIZE), 1, PROT_READ | PROT_WRITE) == 0;
    enter_as(hls_current_index());
    struct site site = is_stepping(context) ? (struct site){0} : site_in_program();
    struct ledger *ledger = ledger_watching(address);
    if (ledger) {
        let_through(ledger, address, &site, context);
        pthread_mutex_unlock(&ledger->lock);
    }
    leave();
    // Another thread may have ended the watch since the fault, so only the second is a crash.
    bool is_handled = ledger || thread.unexplained_fault != address;
    thread.unexplained_fault = ledger ? 0 : address;
    return is_handled;
}

static void end_step(ucontext_t *context) {
    enter_as(hls_current_index());
    while (thread.held_count > 0) {
        const struct hold *hold = &thread.held[--thread.held_count];
        pthread_mutex_lock(&hold->ledger->lock);
        close_pages(hold->ledger, hold->bytes);
        pthread_mutex_unlock(&hold->ledger->lock);
    }
    leave();
    if (thread.blocks_traps)
        sigaddset(&context->uc_sigmask, SIGTRAP);
    thread.blocks_traps = false;
    set_stepping(context, false);
}

bool handle_write_signal(int number, const siginfo_t *details, void *context) {
    if (number == SIGSEGV && details->si_code == SEGV_ACCERR && fault_is_write(context))
        return handle_fault((uintptr_t)details->si_addr, context);
    if (number != SIGTRAP || details->si_code != TRAP_TRACE || thread.held_count == 0)
        return false;
    end_step(context);
    return true;
}

struct input begin_input(struct span bytes, bool is_sure) {
    struct input input = {.bytes = bytes};
    if (bytes.start < HLS_PAGE_SIZE || bytes.end <= bytes.start || !enter())
        return input;
    input.ledger = ledger_watching(bytes.start) ?: ledger_watching(--input.bytes.end);
    if (input.ledger) {
        struct ledger *ledger = input.ledger;
        struct watch *watch = watch_at(ledger, bytes.start) ?: watch_at(ledger, bytes.end - 1);
        input.bytes = (struct span){MAX(bytes.start, watch->pages.start), bytes.end};
        struct site site = is_sure ? site_in_program() : (struct site){0};
        input.closes = admit(ledger, input.bytes, &site);
        open_pages(ledger, input.bytes);
        watch->system_calls++;
        pthread_mutex_unlock(&ledger->lock);
    }
    leave();
    return input;
}

void end_input(const struct input *input) {
    if (!input->ledger || !enter())
        return;
    pthread_mutex_lock(&input->ledger->lock);
    struct watch *watch = watch_at(input->ledger, input->bytes.start);
    if (watch && watch->system_calls > 0)
        watch->system_calls--;
    if (input->closes)
        close_pages(input->ledger, input->bytes);
    pthread_mutex_unlock(&input->ledger->lock);
    leave();
}

void note_collective(void) {
    if (!enter())
        return;
    struct site site = site_in_program();
    struct ledger *ledger = ledger_at(hls_current_index());
    pthread_mutex_lock(&ledger->lock);
    ranks[ledger->index].collective = site;
    pthread_mutex_unlock(&ledger->lock);
    leave();
}

static void take_signals(void) {
    hls_take_over_signal(SIGSEGV);
    hls_take_over_signal(SIGTRAP);
}

void watch_clone(const char *path, uintptr_t start) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!enter())
        return;
    pthread_once(&once, take_signals);
    const struct module *module = module_named(path);
    struct ledger *ledger = ledger_at(hls_current_index());
    pthread_mutex_lock(&ledger->lock);
    if (module->is_users)
        watch_image(add_image(ledger, module, start));
    pthread_mutex_unlock(&ledger->lock);
    leave();
}

static void unwatch_in_child(void) {
    for (int index = 0; index < hls_job->node_size; index++)
        unwatch_all(ledger_at(index));
}

// So that the child finds the ledgers whole.
static void lock_ledgers(void) {
    for (int index = 0; index < hls_job->node_size; index++)
        pthread_mutex_lock(&ledger_at(index)->lock);
}

static void unlock_ledgers(void) {
    for (int index = 0; index < hls_job->node_size; index++)
        pthread_mutex_unlock(&ledger_at(index)->lock);
}

void start_writes(void) {
    // The network's own MPI has the kernel fill the buffers.
    if (hls_job->node_size < hls_job->size)
        hls_stop(EXIT_FAILURE, "--writes needs all ranks under one hlsrun; record on one node");
    ranks = hls_allocate_apart(hls_job->node_size, sizeof *ranks);
    pthread_atfork(lock_ledgers, unlock_ledgers, unwatch_in_child);
}
