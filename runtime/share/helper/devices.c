// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/helper/devices.h"

#include "runtime/share/helper/helper.h"
#include "runtime/share/helper/link.h"
#include "runtime/share/helper/stop.h"
#include "runtime/share/kernel.h"
#include "runtime/share/proc.h"
#include "runtime/share/program/process.h"

#include <fcntl.h>
#include <linux/kcmp.h>
#include <linux/major.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/utsname.h>

struct table {
    int descriptors, details; // The folders fd and fdinfo.
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// Before Linux 5.12 they are not among the program's threads.
static bool ring_workers_are_visible(void) {
    struct utsname system = {0};
    kernel(SYS_uname, &system);
    const char *text = system.release;
    long major = take_number(&text, 10);
    text++;
    return major * 1000 + take_number(&text, 10) >= 5012;
}

static enum reason judge_anonymous(const char *name) {
    static const char *const harmless[] = {"[eventfd]",    "[eventpoll]", "[signalfd]",
                                           "[timerfd]",    "inotify",     "[pidfd]",
                                           "[perf_event]", "[infiniband"};
    if (starts_with(name, "[io_uring]") && !ring_workers_are_visible())
        return HAS_KERNEL_WORKERS;
    if (starts_with(name, "[io_uring]"))
        return helper.finds_pins ? NO_REASON : CANNOT_FIND_PINS;
    for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++)
        if (starts_with(name, harmless[i]))
            return NO_REASON;
    return HAS_DEVICE;
}

static enum reason judge_device(int folder, const char *number, const char *target) {
    struct stat status = {0};
    if (starts_with(target, "/dev/infiniband/"))
        return helper.finds_pins ? NO_REASON : CANNOT_FIND_PINS;
    if (kernel(SYS_newfstatat, folder, number, &status) != 0)
        return HAS_DEVICE;
    unsigned major = status.st_rdev >> 8 & 0xfff;
    bool is_terminal = major == TTY_MAJOR || major == TTYAUX_MAJOR ||
                       major - UNIX98_PTY_SLAVE_MAJOR < UNIX98_PTY_MAJOR_COUNT;
    return !S_ISCHR(status.st_mode) || major == MEM_MAJOR || is_terminal ? NO_REASON : HAS_DEVICE;
}

// If one rank writes to another that way, the other is likely to do the same.
static enum reason judge_file(const char *target, long flags) {
    bool is_memory = starts_with(target, "/proc/") && strcmp(strrchr(target, '/'), "/mem") == 0;
    if (is_memory && (flags & O_ACCMODE) != O_RDONLY)
        return HAS_DEVICE;
    return flags & O_DIRECT ? HAS_DIRECT_IO : NO_REASON;
}

// Files are not asked for their status, which for one on a network could take any time.
static bool is_harmless(int descriptor, void *context) {
    const struct table *table = context;
    struct path number = path_with("", descriptor, "");
    char target[sizeof(struct complaint)] = "";
    kernel(SYS_readlinkat, table->descriptors, number.text, target, sizeof target - 1);
    enum reason reason = NO_REASON;
    if (starts_with(target, "anon_inode:"))
        reason = judge_anonymous(target + strlen("anon_inode:"));
    else if (starts_with(target, "/dev/"))
        reason = judge_device(table->descriptors, number.text, target);
    if (!reason && *target == '/')
        reason = judge_file(target, number_after(table->details, number.text, "flags:", 8));
    if (reason)
        complain(reason, target);
    return !reason;
}

// A thread may have descriptors of its own.
static bool has_harmless_table(int thread) {
    if (thread != this_process.id && kernel(SYS_kcmp, this_process.id, thread, KCMP_FILES) == 0)
        return true;
    struct table table = {
        (int)kernel(SYS_openat, helper.threads, path_with("", thread, "/fd").text, O_RDONLY),
        (int)kernel(SYS_openat, helper.threads, path_with("", thread, "/fdinfo").text, O_RDONLY)};
    bool is_safe = for_each_number(table.descriptors, is_harmless, &table);
    kernel(SYS_close, table.descriptors);
    kernel(SYS_close, table.details);
    return is_safe;
}

bool devices_are_safe(void) {
    return for_each_thread(has_harmless_table);
}
