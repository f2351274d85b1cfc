// SPDX-License-Identifier: GPL-3.0-or-later
// hlsinfo --measure: times every memory, groups them, and writes what kinds/calibration.c reads.
#include "runtime/job/memory.h"
#include "runtime/kinds/memories.h"
#include "runtime/topology/machine.h"
#include "tools/common/k-means.h"
#include "tools/hlsinfo/hlsinfo.h"
#include "tools/hlsinfo/measure.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BAR_WIDTH 40
// How far a memory's bandwidth and latency may be from its group's, as a factor.
#define GROUP_SPREAD 1.1

static int memory_count;

static hwloc_obj_t memory_at(int position) {
    return hwloc_get_obj_by_type(hls_machine, HWLOC_OBJ_NUMANODE, position);
}

// A log gets one line per memory.
static void advance(void) {
    static int done;
    int total = memory_count * HLS_FIGURE_COUNT;
    bool terminal = isatty(STDERR_FILENO);
    if (++done % HLS_FIGURE_COUNT && !terminal)
        return;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', BAR_WIDTH * done / total);
    fprintf(stderr, "measuring [%-*s] %3d%%%c", BAR_WIDTH, bar, 100 * done / total,
            terminal && done < total ? '\r' : '\n');
}

// On logarithms, because it is ratios that tell memories apart.
static void group_memories(void) {
    double(*coordinates)[2] = hls_allocate(memory_count, sizeof *coordinates);
    int *groups = hls_allocate(memory_count, sizeof *groups);
    for (int i = 0; i < memory_count; i++) {
        coordinates[i][0] = log(hls_facts_of(memory_at(i))->measured.figures[HLS_MIXED]);
        coordinates[i][1] = log(hls_facts_of(memory_at(i))->measured.figures[HLS_LATENCY]);
    }
    group_by_k_means(&(struct points){memory_count, 2, *coordinates}, log(GROUP_SPREAD),
                     memory_count, groups);
    for (int i = 0; i < memory_count; i++)
        hls_facts_of(memory_at(i))->measured.group = groups[i];
    free(groups);
    free(coordinates);
}

static void make_folders_of(const char *path) {
    char *folder = strdupa(path);
    for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(folder, ACCESSPERMS);
        *slash = '/';
    }
}

// A starting job finds the old file or the new one, never a part.
static bool store(const char *path) {
    make_folders_of(path);
    char *temporary = hls_format("%s.%d", path, getpid());
    FILE *file = fopen(temporary, "wxe");
    if (!file) {
        free(temporary);
        return false;
    }
    fprintf(file, "%s %d\n", HLS_CALIBRATION_MAGIC, HLS_CALIBRATION_VERSION);
    for (int i = 0; i < memory_count; i++) {
        hwloc_obj_t memory = memory_at(i);
        const struct hls_measurement *measured = &hls_facts_of(memory)->measured;
        fprintf(file, "%u %llu %d", memory->os_index,
                (unsigned long long)memory->attr->numanode.local_memory, measured->group);
        for (int figure = 0; figure < HLS_FIGURE_COUNT; figure++)
            fprintf(file, " %.0f", measured->figures[figure]);
        fputc('\n', file);
    }
    bool stored = !ferror(file);
    stored = fclose(file) == 0 && stored && rename(temporary, path) == 0;
    if (!stored)
        unlink(temporary);
    free(temporary);
    return stored;
}

static void refuse_to_replace_others(const char *path) {
    struct stat status;
    int version = hls_calibration_version(path);
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        version = 0;
    if (version == 0 || version > HLS_CALIBRATION_VERSION)
        errx(EXIT_FAILURE, "'%s' %s; remove it, or name another file in HLS_CALIBRATION", path,
             version ? "comes from a newer HLS" : "is not a calibration");
}

bool calibrate(void) {
    if (!hwloc_topology_is_thissystem(hls_machine))
        errx(EXIT_FAILURE, "cannot measure a described machine; run --measure on the real one");
    char *path = hls_calibration_path();
    if (!path)
        errx(EXIT_FAILURE, "there is no HOME for the results; name a file in HLS_CALIBRATION");
    refuse_to_replace_others(path);
    memory_count = hwloc_get_nbobjs_by_type(hls_machine, HWLOC_OBJ_NUMANODE);
    for (int i = 0; i < memory_count; i++)
        measure_memory(memory_at(i), hls_facts_of(memory_at(i))->measured.figures, advance);
    group_memories();
    bool stored = store(path);
    if (stored)
        warnx("the results are kept in '%s'", path);
    else
        warn("name another file in HLS_CALIBRATION; cannot write '%s'", path);
    free(path);
    return stored;
}
