// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/pins.h"

#include "runtime/share/kernel.h"
#include "runtime/share/proc.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <sys/wait.h>

enum {
    REGISTER_BUFFERS = 0
};

int start_pin_probe(void) {
    long parent = kernel(SYS_getpid);
    long child = kernel(SYS_clone, 0);
    if (child != 0)
        return (int)child;
    kernel(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    while (kernel(SYS_getppid) == parent)
        nap(HLS_SECOND);
    return (int)kernel(SYS_exit);
}

void end_pin_probe(int child) {
    if (child <= 0)
        return;
    kernel(SYS_kill, child, SIGKILL);
    kernel(SYS_wait4, child, NULL, __WALL);
}

bool probe_finds_pins(void) {
    char *pages = map_zeros(2 * PAGE);
    if (!pages)
        return false;
    pages[0] = pages[PAGE] = 1;
    uint64_t parameters[32] = {0}, entries[2] = {0};
    long ring = kernel(CALL_IO_URING_SETUP, 1, parameters);
    struct iovec first = {pages, PAGE};
    int pagemap = (int)kernel(SYS_openat, AT_FDCWD, "/proc/self/pagemap", O_RDONLY);
    int child =
        kernel(CALL_IO_URING_REGISTER, ring, REGISTER_BUFFERS, &first, 1) ? 0 : start_pin_probe();
    bool finds = child > 0 && read_pagemap(pagemap, (uintptr_t)pages, 2 * PAGE, entries) &&
                 is_private_page(entries[0]) && !is_private_page(entries[1]);
    end_pin_probe(child);
    kernel(SYS_close, pagemap);
    kernel(SYS_close, ring);
    kernel(SYS_munmap, pages, 2 * PAGE);
    return finds;
}
