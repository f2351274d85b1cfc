// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/job/control-group.h"

#include "runtime/job/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// For no limit, version 2 has a word and version 1 a number near 2 to the 63rd.
static uint64_t read_limit(const char *path) {
    char text[32] = "", *end = text;
    FILE *file = fopen(path, "re");
    if (!file)
        return UINT64_MAX;
    uint64_t limit = fgets(text, sizeof text, file) ? strtoull(text, &end, 10) : 0;
    fclose(file);
    return end == text || limit > INT64_MAX / 2 ? UINT64_MAX : limit;
}

// Any ancestor may set the limit. In a container only the last ones can be seen.
static void search_ancestors(struct hls_control_group *group, int version, char *name) {
    const char *mount = version == 1 ? "/sys/fs/cgroup/memory" : "/sys/fs/cgroup";
    for (char *end = name + strcspn(name, "\n"); end; end = strrchr(name, '/')) {
        *end = '\0';
        char *path = hls_format("%s%s/%s", mount, name,
                                version == 1 ? "memory.limit_in_bytes" : "memory.max");
        uint64_t limit = read_limit(path);
        if (limit != UINT64_MAX && limit <= group->limit) {
            *group = (struct hls_control_group){limit, .version = version};
            *strrchr(path, '/') = '\0';
            snprintf(group->folder, sizeof group->folder, "%s", path);
        }
        free(path);
    }
}

void hls_find_control_group(struct hls_control_group *group) {
    *group = (struct hls_control_group){.limit = UINT64_MAX};
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *name = strchr(line, '/');
        if (name && strstr(line, ":memory:"))
            search_ancestors(group, 1, name);
        else if (name && strncmp(line, "0::", strlen("0::")) == 0)
            search_ancestors(group, 2, name);
    }
    fclose(file);
}
