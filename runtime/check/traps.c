// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/traps.h"

#include "arch-context.h"
#include "arch.h"
#include "runtime/check/pointers.h"
#include "runtime/job/job.h"
#include "runtime/job/mistakes.h"
#include "runtime/registry/registry.h"
#include "runtime/stacks/source.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    REMEMBERED_TRAPS = 1024
};

HLS_DEFINE_COMMON_LOCK(lock);
HLS_COMMON static struct stray traps[REMEMBERED_TRAPS];
HLS_COMMON static size_t trap_count;

// Neighbours that were found together have one entry.
const char *set_trap(struct stray stray) {
    pthread_mutex_lock(&lock);
    const struct stray *latest = &traps[(trap_count - 1) % REMEMBERED_TRAPS];
    if (latest->holder != stray.holder || latest->site != stray.site ||
        latest->target != stray.target)
        traps[trap_count++ % REMEMBERED_TRAPS] = stray;
    pthread_mutex_unlock(&lock);
    return (const char *)((uintptr_t)stray.address | HLS_KERNEL_ADDRESSES);
}

static char *describe(struct stray stray) {
    const char *name = stray.holder->heap.name;
    if (stray.target == AN_ERROR_CATEGORY)
        return hls_format("left a std::error_code or std::error_condition in '%s' after %s at %s, "
                          "but each rank has categories of its own; share its value() instead",
                          name, stray.region, stray.site);
    if (stray.target == IN_LATE_MODULE)
        return hls_format("left '%s' with a pointer into a library from dlopen after %s at %s, but "
                          "each process has that at an address of its own; link the program with "
                          "it, or name it in LD_PRELOAD",
                          name, stray.region, stray.site);
    if (stray.target == IN_MAPPED_FILE)
        return hls_format("left '%s' with a pointer into a mapped file after %s at %s, but ranks "
                          "that are processes have no mapping of another; read the file into a "
                          "block, or have each rank map it outside 'single'",
                          name, stray.region, stray.site);
    if (stray.target == IN_NARROWER_SCOPE)
        return hls_format("left '%s' (%s) with a pointer into its own '%s' (%s) after %s at %s, "
                          "which other ranks would use in place of theirs; give both one scope",
                          name, hls_scope_name(stray.holder->heap.instance->scope),
                          hls_shared_name(stray.address),
                          hls_scope_name(hls_extent_at(stray.address)->instance->scope),
                          stray.region, stray.site);
    return hls_format("left '%s' with a pointer to %s after %s at %s, which other ranks would use "
                      "in place of theirs; copy the data inside a 'single', make it an HLS "
                      "variable, or clear the pointer",
                      name,
                      stray.target == ON_STACK    ? "a local variable of its own"
                      : stray.target == IN_GLOBAL ? "a global variable of its own"
                                                  : "a block of its private heap",
                      stray.region, stray.site);
}

void report_stray(struct stray stray) {
    char *text = describe(stray);
    hls_mistake(hls_current_index(), "%s", text);
    free(text);
}

void hls_stop_if_trapped(int number, const siginfo_t *details, void *context) {
    uintptr_t address = (uintptr_t)details->si_addr;
    if (number != SIGSEGV || details->si_code != SEGV_MAPERR || address < HLS_KERNEL_ADDRESSES)
        return;
    const char *wanted = (const char *)(address & ~HLS_KERNEL_ADDRESSES);
    const struct stray *nearest = NULL;
    pthread_mutex_lock(&lock);
    for (const struct stray *trap = traps; trap < traps + REMEMBERED_TRAPS && trap->holder; trap++)
        if (!nearest || labs(trap->address - wanted) <= labs(nearest->address - wanted))
            nearest = trap;
    pthread_mutex_unlock(&lock);
    if (nearest)
        hls_stop(EXIT_FAILURE, "a shared pointer was followed at %s, but one rank had %s",
                 hls_source_line(hls_users_code(interrupted_code(context))), describe(*nearest));
}
