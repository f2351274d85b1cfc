// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/storage/budget.h"

#include "runtime/job/control-group.h"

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

uint64_t hls_available_memory(void) {
    uint64_t memory = KIB * read_number("/proc/meminfo", "MemAvailable:", UINT64_MAX / KIB / 2);
    uint64_t swap = KIB * read_number("/proc/meminfo", "SwapFree:", 0);
    struct hls_control_group group;
    hls_find_control_group(&group);
    return MIN(memory + swap, group.limit);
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
