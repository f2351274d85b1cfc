// SPDX-License-Identifier: GPL-3.0-or-later
// Linked with --wrap into copies of hlsshare and its library. It holds a merge at its weakest
// moment, and takes away the guards that WITHOUT names, to show that the races can tell.
#include "runtime/export.h"
#include "runtime/share/helper/helper.h"
#include "runtime/share/kernel.h"
#include "runtime/share/program/marks.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "window.h"

#pragma weak check_program

// Each of the two binaries has only some of the real functions.
#define WRAP(type, name, ...)                              \
    __attribute__((weak)) type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

HLS_EXPORT struct window window;

static const char *without = "";
static bool has_collisions, is_fatal, is_cramped, is_drowsy, is_stuck, is_hasty;

__attribute__((constructor)) static void read_environment(void) {
    without = getenv("WITHOUT") ?: "";
    has_collisions = getenv("COLLISIONS");
    is_fatal = getenv("FATAL");
    is_cramped = getenv("CRAMPED");
    is_drowsy = getenv("DROWSY");
    is_hasty = getenv("HASTY");
    is_stuck = getenv("STUCK");
}

WRAP(bool, replace_pages, uintptr_t start, char *pages, size_t size, bool are_pooled) {
    if (is_fatal)
        kernel(SYS_kill, kernel(SYS_getpid), SIGKILL);
    bool is_held = start >= window.start && start < window.end && !window.open_at;
    if (is_held)
        window.open_at = start;
    // With its guard the writer cannot come. Without, it may be slow.
    for (int naps = *without ? 4000 : 100; is_held && naps > 0 && !window.has_written; naps--)
        nap(HLS_MILLISECOND);
    bool is_done = __real_replace_pages(start, pages, size, are_pooled);
    window.has_closed |= is_held;
    return is_done;
}

WRAP(bool, stop_threads, void) {
    return strstr(without, "stop") || __real_stop_threads();
}

WRAP(bool, close_gate, void) {
    return strstr(without, "gate") || __real_close_gate();
}

WRAP(bool, may_replace, uintptr_t start, size_t size, int64_t *pinned_since) {
    return strstr(without, "probe") || __real_may_replace(start, size, pinned_since);
}

WRAP(bool, devices_are_safe, void) {
    return strstr(without, "devices") || __real_devices_are_safe();
}

WRAP(bool, is_equal, uintptr_t start, const char *pages, size_t size) {
    return __real_is_equal(start, pages, size) || strstr(without, "comparison");
}

WRAP(bool, next_merged_run, struct run *run, uintptr_t end) {
    return !strstr(without, "marks") && __real_next_merged_run(run, end);
}

WRAP(void, mend_interrupted_call, int thread) {
    if (!strstr(without, "mending"))
        __real_mend_interrupted_call(thread);
}

WRAP(uint64_t, fingerprint_of, const char *chunk, size_t size, size_t position) {
    return __real_fingerprint_of(chunk, has_collisions ? PAGE : size, position);
}

WRAP(int64_t, measure_room, void) {
    return is_cramped ? 0 : __real_measure_room();
}

// In an emulator, the helper's small share of the time would buy a step every few seconds.
WRAP(bool, has_credit, void) {
    return is_hasty || __real_has_credit();
}

WRAP(bool, is_batch_due, int64_t bytes, int64_t since) {
    return (is_hasty && bytes > 0) || __real_is_batch_due(bytes, since);
}

WRAP(int, round_interval, void) {
    return is_drowsy ? 1000 : __real_round_interval();
}

WRAP(bool, take_waiters, void) {
    for (; is_stuck; nap(10 * HLS_MILLISECOND))
        check_program();
    return __real_take_waiters();
}

// The keeper frees an extent itself, when the ranks have done with it.
WRAP(int, close, int file) {
    if (strstr(without, "counting") && fcntl(file, F_GET_SEALS) > F_SEAL_SEAL)
        fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, 1 << 30);
    return __real_close(file);
}
