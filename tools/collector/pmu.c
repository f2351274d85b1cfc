// SPDX-License-Identifier: LGPL-3.0-or-later
// The files are described in the kernel's Documentation/ABI/testing/sysfs-bus-event_source-*.
#include "tools/collector/pmu.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_LINE = 256
};

static bool read_line(const char *pmu, const char *folder, const char *name,
                      char line[LONGEST_LINE]) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/sys/bus/event_source/devices/%s/%s/%s", pmu, folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool has_line = fgets(line, LONGEST_LINE, file);
    fclose(file);
    return has_line;
}

bool choose_pmu(const char *pmu, struct perf_event_attr *event) {
    char line[LONGEST_LINE];
    if (!read_line(pmu, ".", "type", line))
        return false;
    *event = (struct perf_event_attr){.type = strtoul(line, NULL, 10)};
    return true;
}

// A format is like "config1:0-15" or "config:0-7,32-35". The value's lowest bits go first.
bool set_field(const char *pmu, const char *name, __u64 value, struct perf_event_attr *event) {
    char line[LONGEST_LINE], *rest = line;
    if (!read_line(pmu, "format", name, line))
        return false;
    const char *word_name = strsep(&rest, ":");
    __u64 *word = strcmp(word_name, "config") == 0    ? &event->config
                  : strcmp(word_name, "config1") == 0 ? &event->config1
                  : strcmp(word_name, "config2") == 0 ? &event->config2
                                                      : NULL;
    for (char *range; word && (range = strsep(&rest, ","));) {
        unsigned long bit = strtoul(range, &range, 10);
        unsigned long last = *range == '-' ? strtoul(range + 1, NULL, 10) : bit;
        for (; bit <= last && bit < CHAR_BIT * sizeof *word; bit++, value >>= 1)
            *word = (*word & ~(1ULL << bit)) | (value & 1) << bit;
    }
    return word;
}

// An event is like "event=0xcd,umask=0x1,ldlat=3". A field without a value is 1.
bool set_named_event(const char *pmu, const char *name, struct perf_event_attr *event) {
    char line[LONGEST_LINE], *rest = line;
    if (!read_line(pmu, "events", name, line))
        return false;
    line[strcspn(line, "\n")] = '\0';
    for (char *value; (value = strsep(&rest, ","));) {
        const char *field = strsep(&value, "=");
        if (!set_field(pmu, field, value ? strtoull(value, NULL, 0) : 1, event))
            return false;
    }
    return true;
}
