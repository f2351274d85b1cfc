// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/keeper/scope.h"

#include "runtime/share/keeper/keeper.h"
#include "runtime/share/kernel.h"
#include "runtime/share/proc.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/mempolicy.h>

enum {
    MOST_MEMORIES = 1024
};

// A memory with no processors stays by itself.
static int socket_of(int memory) {
    char list[16];
    read_text(AT_FDCWD, path_with("/sys/devices/system/node/node", memory, "/cpulist").text, list,
              sizeof list);
    const char *text = list;
    long processor = take_number(&text, 10);
    struct path path =
        path_with("/sys/devices/system/cpu/cpu", processor, "/topology/physical_package_id");
    long package = text == list ? -1 : number_after(AT_FDCWD, path.text, "", 10);
    return package < 0 ? 1 + memory : 1 + MOST_MEMORIES + (int)package;
}

int instance_of(int memory) {
    static int sockets[MOST_MEMORIES];
    if (keeper_plan.scope == SHARE_IN_NODE || memory < 0 || memory >= MOST_MEMORIES)
        return 0;
    if (keeper_plan.scope == SHARE_IN_NUMA)
        return memory;
    return sockets[memory] = sockets[memory] ?: socket_of(memory);
}

void prefer_memory(int memory) {
    static int preferred = -1;
    if (memory == preferred || memory < 0 || memory >= MOST_MEMORIES)
        return;
    unsigned long set[MOST_MEMORIES / LONG_BIT] = {0};
    set[memory / LONG_BIT] = 1UL << memory % LONG_BIT;
    kernel(SYS_set_mempolicy, MPOL_PREFERRED, set, MOST_MEMORIES + 1);
    preferred = memory;
}
