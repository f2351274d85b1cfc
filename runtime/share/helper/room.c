// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/helper/room.h"

#include "runtime/share/helper/helper.h"
#include "runtime/share/kernel.h"
#include "runtime/share/proc.h"

#include <fcntl.h>
#include <sys/param.h>
#include <sys/stat.h>

enum {
    KIBIBYTE = 1024
};

static const struct names {
    const char *usage, *active_cache, *inactive_cache;
} names_by_version[] = {
    [1] = {"memory.usage_in_bytes", "\ntotal_active_file", "\ntotal_inactive_file"},
    [2] = {"memory.current", "\nactive_file", "\ninactive_file"},
};

static const struct names *names; // NULL if there is no limit.
static int folder, ranks, processors;
static int64_t limit;

void start_room(const struct welcome *welcome) {
    ranks = welcome->ranks;
    processors = welcome->processors;
    limit = (int64_t)welcome->group.limit;
    folder = (int)kernel(SYS_openat, AT_FDCWD, welcome->group.folder, O_PATH);
    names = folder < 0 ? NULL : &names_by_version[welcome->group.version];
}

static int64_t room_in_group(void) {
    char text[8 << 10];
    read_text(folder, "memory.stat", text, sizeof text);
    return limit - number_after(folder, names->usage, "", 10) +
           number_in(text, names->active_cache, 10) + number_in(text, names->inactive_cache, 10);
}

int64_t measure_room(void) {
    long available = number_after(AT_FDCWD, "/proc/meminfo", "MemAvailable:", 10);
    int64_t room = available < 0 ? INT64_MAX / 2 : available * KIBIBYTE;
    int64_t in_group = names ? room_in_group() : room;
    return MAX(MIN(room, in_group), 0);
}

// A folder has two links more than it has folders in it.
int64_t count_fillers(void) {
    struct stat threads = {0};
    kernel(SYS_fstat, helper.threads, &threads);
    return MAX(MIN(ranks * ((int64_t)threads.st_nlink - 2), processors), ranks);
}
