// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/program/mappings.h"

#include "runtime/share/kernel.h"
#include "runtime/share/program/process.h"
#include "runtime/share/program/regions.h"

#include <errno.h>

static uintptr_t end_of(struct call call) {
    return call.arguments[0] + round_up(call.arguments[1], PAGE);
}

static void forget_pages(uintptr_t start, uintptr_t end) {
    exclude_pages(start, end);
    set_marks(start, end, 0);
}

void protect_like(uintptr_t start, size_t size, mark model) {
    if (model >> KEY_SHIFT)
        kernel(SYS_pkey_mprotect, start, size, model & PROTECTION_BITS, model >> KEY_SHIFT);
    else if (model != (MERGED | READ_WRITE))
        kernel(SYS_mprotect, start, size, model & PROTECTION_BITS);
}

bool zero_merged_pages(uintptr_t start, uintptr_t end) {
    for (struct run run = {.end = start}; next_merged_run(&run, end);) {
        size_t size = run.end - run.start;
        if (kernel(SYS_mmap, run.start, size, READ_WRITE, PRIVATE_ZEROS | MAP_FIXED, -1) < 0)
            return false;
        protect_like(run.start, size, run.mark);
        set_marks(run.start, run.end, 0);
    }
    return true;
}

long map_pages(struct call call) {
    const long harmless = MAP_FIXED | MAP_FIXED_NOREPLACE | MAP_NORESERVE | MAP_POPULATE;
    size_t size = round_up(call.arguments[1], PAGE);
    int flags = (int)call.arguments[3];
    long start = pass_on(call);
    if (start < 0)
        return start;
    if (flags & MAP_FIXED)
        forget_pages(start, start + size);
    // Through syscall() come the C library's own mappings, if MPI has hooked it.
    if (!call.is_direct && size >= SMALLEST_REGION && (int)call.arguments[2] == READ_WRITE &&
        (flags & ~harmless) == PRIVATE_ZEROS)
        add_region(MAPPING, start, size, NULL);
    return start;
}

// It forgets first, since another thread may get these addresses as soon as they are free.
long unmap_pages(struct call call) {
    uintptr_t start = call.arguments[0];
    uintptr_t end = end_of(call);
    if (start % PAGE != 0 || end <= start || end >> HLS_ADDRESS_BITS)
        return pass_on(call);
    forget_pages(start, end);
    return pass_on(call);
}

long protect_pages(struct call call) {
    uintptr_t start = call.arguments[0];
    int protection = (int)call.arguments[2];
    int key = call.number == SYS_pkey_mprotect ? (int)call.arguments[3] : -1;
    if (protection != READ_WRITE || key > 0)
        exclude_pages(start, end_of(call));
    long result = pass_on(call);
    for (struct run run = {.end = start}; result == 0 && next_merged_run(&run, end_of(call));)
        set_marks(run.start, run.end,
                  MERGED | (protection & PROTECTION_BITS) |
                      (key < 0 ? run.mark >> KEY_SHIFT : key) << KEY_SHIFT);
    return result;
}

// The kernel refuses to discard locked pages, and so must we.
static bool are_locked(uintptr_t start, uintptr_t end) {
    return kernel(SYS_msync, start, end - start, MS_INVALIDATE) == -EBUSY;
}

static bool is_known_to_kernel(int advice) {
    return kernel(SYS_madvise, 0, 0, advice) == 0;
}

// The kernel would bring back the pool's bytes, where the program expects zeros.
static long discard_pages(struct call call) {
    uintptr_t start = call.arguments[0];
    uintptr_t end = end_of(call);
    int advice = (int)call.arguments[2];
    if (start % PAGE == 0 && has_merged_pages(start, end) && is_known_to_kernel(advice) &&
        (advice == ADVICE_DONTNEED_LOCKED || !are_locked(start, end)) &&
        !zero_merged_pages(start, end))
        return -EAGAIN;
    return pass_on(call);
}

// Whether a page may be replaced without regard to this advice.
static bool is_passing_advice(int advice) {
    return advice <= MADV_WILLNEED || advice == MADV_HUGEPAGE || advice == MADV_NOHUGEPAGE ||
           advice == MADV_DOFORK || advice == MADV_DODUMP || advice == MADV_MERGEABLE ||
           advice == ADVICE_COLLAPSE || (advice >= ADVICE_COLD && advice <= ADVICE_POPULATE_WRITE);
}

static bool is_discarding_advice(int advice) {
    return advice == MADV_DONTNEED || advice == MADV_FREE || advice == ADVICE_DONTNEED_LOCKED;
}

long advise_pages(struct call call) {
    int advice = (int)call.arguments[2];
    if (is_discarding_advice(advice))
        return discard_pages(call);
    if (advice == MADV_HUGEPAGE)
        this_process.wants_huge_pages = true;
    if (!is_passing_advice(advice))
        exclude_pages(call.arguments[0], end_of(call));
    return advice == ADVICE_GUARD_INSTALL ? discard_pages(call) : pass_on(call);
}

// From Linux 6.13 on, a process may give itself any advice this way. An empty call shows whether
// this one may.
long advise_process(struct call call) {
    const struct iovec *parts = (void *)call.arguments[1];
    size_t count = call.arguments[2];
    int advice = (int)call.arguments[3];
    if (is_passing_advice(advice) && !is_discarding_advice(advice))
        return pass_on(call);
    long done = kernel(call.number, call.arguments[0], parts, 0, advice, call.arguments[4]);
    for (size_t i = 0; done >= 0 && i < count; i++) {
        long error = advise_pages((struct call){
            SYS_madvise, {(long)parts[i].iov_base, (long)parts[i].iov_len, advice}, true});
        if (error)
            return done ?: error;
        done += (long)parts[i].iov_len;
    }
    return done;
}
