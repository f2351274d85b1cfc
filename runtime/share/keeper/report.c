// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/keeper/report.h"

#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/share/keeper/keeper.h"
#include "runtime/share/proc.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    LISTED_OBJECTS = 5,
    MOST_OBJECTS = 1024, // The last stands for all further ones.
};
static const double MEBIBYTE = 1 << 20, SAMPLE_SECONDS = 0.002;

// A %s stands for the detail.
static const char *const explanations[REASONS] = {
    [CANNOT_START] = "a rank shares nothing, as it cannot start a process; raise 'ulimit -u'",
    [CANNOT_TRACE] = "a rank shares nothing, as it may not stop its own threads with ptrace; that "
                     "needs kernel.yama.ptrace_scope of 0 or 1",
    [CANNOT_FORK] = "a rank shares no more, as it cannot fork to look for pinned pages; see "
                    "'ulimit -u' and vm.overcommit_memory",
    [IS_DEBUGGED] = "a rank shares no more while a debugger or tracer is attached to it",
    [HAS_SANITIZER] = "a rank shares nothing, as its sanitizer changes mappings unseen",
    [IS_BYPASSED] = "a rank shares no more, as its mappings can change unseen: %s",
    [HAS_DEVICE] = "a rank shares no more while it has %s open, which may write to memory unseen",
    [HAS_DIRECT_IO] = "a rank shares no more while it has %s open for direct I/O",
    [HAS_KERNEL_WORKERS] =
        "a rank shares no more while the kernel may have workers for its io_uring",
    [CANNOT_FIND_PINS] = "a rank shares no more while it has %s open: the test that this kernel "
                         "shows pinned pages failed, or io_uring, which it needs, is forbidden",
    [PAGES_ON_DEMAND] = "a rank shares nothing, as its network is set to on-demand paging, and "
                        "writes to pages that are not pinned",
    [IS_PINNED] = "some equal pages stay unshared, as they are pinned for a device",
    [IS_BOUND] = "some equal pages stay unshared, as they are locked or have a NUMA policy",
    [IS_REWRITTEN] = "shared data kept being rewritten or freed, so only data that had rested was "
                     "shared from then on",
    [IS_BUSY] = "a rank shares no more for now, as it is always being written to or changing its "
                "mappings",
    [TOO_MANY_MAPPINGS] = "a rank shares no more, as it has half of the mappings that the kernel "
                          "allows; raise vm.max_map_count",
    [TOO_MANY_REGIONS] = "a rank has over 65,535 large blocks, and the further ones stay unshared",
    [POOL_IS_FULL] = "no more is shared, as the pool cannot grow: %s",
    [RANKS_ARE_MISSING] =
        "nothing is shared until all ranks of this node have started under hlsshare, "
        "and none may be static or setuid",
    [NOT_PRELOADED] = "nothing was shared, as the program is static or setuid, or did not start",
};

static const char *const kind_names[] = {
    [HEAP_BLOCK] = "heap blocks",
    [ROWS] = "rows, in slabs",
    [MAPPING] = "mappings",
    [STATIC_DATA] = "static data",
};

struct object {
    enum region_kind kind;
    uint64_t size;
    int64_t pool_bytes, used_bytes;
    int64_t most_saved, pool_bytes_then;
};

static struct object objects[MOST_OBJECTS], total;
static int object_count;
static char *reasons[REASONS];
static int64_t peak, final;
static bool has_first_ended;

static const char *host(void) {
    static char name[HOST_NAME_MAX + 1];
    gethostname(name, sizeof name - 1);
    return name;
}

void say_why(enum reason reason, const char *detail) {
    if (reasons[reason] || !explanations[reason])
        return;
    // A helper is also busy for the reasons that it has already given.
    for (int other = 0; reason == IS_BUSY && other < REASONS; other++)
        if (reasons[other] && other != IS_REWRITTEN)
            return;
    reasons[reason] = hls_format(explanations[reason], detail);
    const struct member *rank = members;
    while (rank && rank->errors < 0)
        rank = rank->next;
    if (rank && reason != IS_REWRITTEN)
        dprintf(rank->errors, "%s: %s: %s\n", hls_speaker, host(), reasons[reason]);
}

struct object *object_like(const struct offer *offer) {
    struct object *object = objects;
    while (object < objects + object_count &&
           (object->kind != offer->kind || object->size != offer->region_size))
        object++;
    if (object == objects + MOST_OBJECTS)
        return object - 1;
    if (object == objects + object_count)
        objects[object_count++] = (struct object){offer->kind, .size = offer->region_size};
    return object;
}

static void count(struct object *object, int64_t pool_bytes, int64_t used_bytes) {
    object->pool_bytes += pool_bytes;
    object->used_bytes += used_bytes;
    if (object->used_bytes - object->pool_bytes > object->most_saved) {
        object->most_saved = object->used_bytes - object->pool_bytes;
        object->pool_bytes_then = object->pool_bytes;
    }
}

void count_for_report(struct object *object, int64_t pool_bytes, int64_t used_bytes) {
    count(object, pool_bytes, used_bytes);
    count(&total, pool_bytes, used_bytes);
}

void measure_member(struct member *member) {
    for (const struct member *other = members; other; other = other->next)
        if (other->process == member->process && other->statm >= 0)
            return;
    if (keeper_plan.has_report)
        member->statm = open(path_with("/proc/", member->process, "/statm").text, O_RDONLY);
}

static void take_sample(void) {
    int64_t bytes = total.pool_bytes;
    for (const struct member *member = members; member; member = member->next)
        bytes += member->statm >= 0 ? private_bytes(member->statm) : 0;
    peak = MAX(peak, bytes);
    final = has_first_ended ? final : bytes;
}

void sample_memory(void) {
    static double last;
    if (!keeper_plan.has_report || hls_seconds(CLOCK_MONOTONIC) - last < SAMPLE_SECONDS)
        return;
    take_sample();
    last = hls_seconds(CLOCK_MONOTONIC);
}

void note_first_end(void) {
    has_first_ended = true;
}

static int by_saving(const void *one, const void *other) {
    const struct object *first = *(struct object *const *)one;
    const struct object *second = *(struct object *const *)other;
    return (first->most_saved < second->most_saved) - (first->most_saved > second->most_saved);
}

static double mebibytes(int64_t bytes) {
    return (double)bytes / MEBIBYTE;
}

void print_report(int file) {
    static const char *const scope_names[] = {
        [SHARE_IN_NUMA] = "numa", [SHARE_IN_SOCKET] = "socket", [SHARE_IN_NODE] = "node"};
    FILE *out = keeper_plan.has_report ? fdopen(dup(file), "w") : NULL;
    if (!out)
        return;
    fprintf(out,
            "Automatic sharing on %s, scope %s: peak %.0f MiB, final %.0f MiB, saved %.0f MiB\n",
            host(), scope_names[keeper_plan.scope], mebibytes(peak), mebibytes(final),
            mebibytes(total.most_saved));
    const struct object *sorted[MOST_OBJECTS];
    for (int i = 0; i < object_count; i++)
        sorted[i] = &objects[i];
    qsort(sorted, object_count, sizeof(struct object *), by_saving);
    for (int i = 0; i < MIN(object_count, LISTED_OBJECTS) && sorted[i]->most_saved > 0; i++)
        fprintf(out, "  %s of %.2f MiB: %.1f MiB in the pool saved %.1f MiB\n",
                kind_names[sorted[i]->kind], mebibytes((int64_t)sorted[i]->size),
                mebibytes(sorted[i]->pool_bytes_then), mebibytes(sorted[i]->most_saved));
    for (int reason = 0; reason < REASONS; reason++)
        if (reasons[reason])
            fprintf(out, "  unshared: %s\n", reasons[reason]);
    fclose(out);
}
