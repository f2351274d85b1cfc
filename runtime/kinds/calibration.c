// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/kinds/calibration.h"

#include "runtime/job/memory.h"
#include "runtime/kinds/memories.h"
#include "runtime/topology/machine.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

char *hls_calibration_path(void) {
    if (setting("HLS_CALIBRATION"))
        return hls_format("%s", setting("HLS_CALIBRATION"));
    struct utsname system;
    const char *cache = setting("XDG_CACHE_HOME"), *home = setting("HOME");
    if (!hwloc_topology_is_thissystem(hls_machine) || !(cache || home) || uname(&system) != 0)
        return NULL;
    return hls_format("%s%s/hls/%s.calibration", cache ?: home, cache ? "" : "/.cache",
                      system.nodename);
}

static int read_version(FILE *file) {
    int version = 0;
    // Skips a byte-order mark.
    if (fscanf(file, "%*[\xef\xbb\xbf]") == EOF)
        return -1;
    return fscanf(file, " " HLS_CALIBRATION_MAGIC " %9d", &version) == 1 && version > 0 ? version
                                                                                        : 0;
}

int hls_calibration_version(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return -1;
    int version = read_version(file);
    fclose(file);
    return version;
}

// Returns NULL, or what is wrong.
static const char *read_memories(FILE *file) {
    unsigned number;
    while (fscanf(file, "%9u", &number) == 1) {
        struct hls_measurement measured;
        double bytes;
        if (fscanf(file, "%lf %9d", &bytes, &measured.group) != 2 || measured.group < 1)
            return "is damaged";
        for (double *figure = measured.figures; figure < measured.figures + HLS_FIGURE_COUNT;
             figure++)
            if (fscanf(file, "%lf", figure) != 1 || !isfinite(*figure) || *figure <= 0)
                return "is damaged";
        hwloc_obj_t memory = hwloc_get_numanode_obj_by_os_index(hls_machine, number);
        if (!memory)
            continue;
        // The size moves a little from boot to boot, and a lot with the firmware's memory mode.
        if (fabs((double)memory->attr->numanode.local_memory - bytes) > bytes / 10)
            return "describes other memory than this machine's";
        hls_facts_of(memory)->measured = measured;
    }
    return feof(file) ? NULL : "is damaged";
}

static void forget_measurements(void) {
    hwloc_obj_t memory = NULL;
    while ((memory = hwloc_get_next_obj_by_type(hls_machine, HWLOC_OBJ_NUMANODE, memory)))
        hls_facts_of(memory)->measured = (struct hls_measurement){0};
}

static void read_file(FILE *file, const char *path) {
    int version = read_version(file);
    const char *fault = NULL, *remedy = "remove it and run 'hlsinfo --measure'";
    if (version > HLS_CALIBRATION_VERSION) {
        fault = "comes from a newer HLS";
        remedy = "name another in HLS_CALIBRATION";
    } else {
        fault = version > 0 ? read_memories(file) : version == 0 ? "is not a calibration" : NULL;
    }
    if (fault) {
        forget_measurements();
        dprintf(STDERR_FILENO, "hls: ignoring '%s', which %s; %s\n", path, fault, remedy);
    }
}

void hls_read_calibration(void) {
    static bool done;
    char *path = done ? NULL : hls_calibration_path();
    done = true;
    FILE *file = path ? fopen(path, "re") : NULL;
    if (file) {
        read_file(file, path);
        fclose(file);
    }
    free(path);
}
