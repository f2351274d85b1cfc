// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/storage/budget.h"

#include "runtime/job/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    KIB = 1024
};

// The number after `label` on a line of the file, or `otherwise`.
static uint64_t read_number(const char *path, const char *label, uint64_t otherwise) {
    FILE *file = fopen(path, "re");
    if (!file)
        return otherwise;
    char line[256];
    uint64_t number = otherwise;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) != 0)
            continue;
        char *end;
        uint64_t found = strtoull(line + strlen(label), &end, 10);
        if (end != line + strlen(label))
            number = found;
    }
    fclose(file);
    return number;
}

// Any ancestor may set the limit. In a container only the last ones can be seen.
static uint64_t limit_of_group(const char *mount, char *group, const char *file) {
    uint64_t limit = UINT64_MAX;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char *path = hls_format("%s%s/%s", mount, group, file);
        uint64_t own = read_number(path, "", UINT64_MAX);
        limit = MIN(limit, own);
        free(path);
    }
    return limit;
}

// Batch systems and containers limit memory with control groups, of version 1 or 2.
static uint64_t control_group_limit(void) {
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return UINT64_MAX;
    char line[PATH_MAX];
    uint64_t limit = UINT64_MAX;
    while (limit == UINT64_MAX && fgets(line, sizeof line, file)) {
        char *group = strchr(line, '/');
        if (group && strstr(line, ":memory:"))
            limit = limit_of_group("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes");
        else if (group && strncmp(line, "0::", strlen("0::")) == 0)
            limit = limit_of_group("/sys/fs/cgroup", group, "memory.max");
    }
    fclose(file);
    return limit;
}

uint64_t hls_available_memory(void) {
    uint64_t memory = KIB * read_number("/proc/meminfo", "MemAvailable:", UINT64_MAX / KIB / 2);
    uint64_t swap = KIB * read_number("/proc/meminfo", "SwapFree:", 0);
    uint64_t limit = control_group_limit();
    return MIN(memory + swap, limit);
}

struct hls_size_text hls_size_text(uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    int unit = 0;
    for (; amount >= KIB; unit++)
        amount /= KIB;
    struct hls_size_text size;
    snprintf(size.text, sizeof size.text, "%.*f %s", unit > 0, amount, units[unit]);
    return size;
}
