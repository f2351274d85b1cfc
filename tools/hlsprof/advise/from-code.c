// SPDX-License-Identifier: GPL-3.0-or-later
// Advice without a run: clusters the scores, and fills the memories from the top cluster down.
#include "runtime/job/job.h"
#include "runtime/job/tree.h"
#include "runtime/kinds/memories.h"
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"
#include "tools/common/k-means.h"
#include "tools/hlsprof/advise/grow.h"
#include "tools/hlsprof/advise/objects.h"
#include "tools/hlsprof/advise/plan.h"
#include "tools/hlsprof/report.h"

#include <err.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

// Scores are clustered by their logarithms, in which one more loop adds 1.
#define CLUSTER_RADIUS 0.5
#define LARGEST_OBJECT 1e15

enum {
    CACHED_BYTES = 1 << 20, // Less than this stays in a cache, however busy it is.
    MOST_CLUSTERS = 8,
    CACHED, // Objects that come after the clusters.
    UNUSED,
};

static const struct weights default_weights = {
    .write = 0.8,
    .patterns =
        {[HLS_PATTERN_SEQUENTIAL] = 8, [HLS_PATTERN_STRIDED] = 1.5, [HLS_PATTERN_RANDOM] = 1},
    .same_expression = 1.1,
};

// As measured on the fastest group of memories. Returns false if there is none.
static bool measured_weights(struct weights *weights) {
    for (hwloc_obj_t memory = NULL;
         (memory = hwloc_get_next_obj_by_type(hls_machine, HWLOC_OBJ_NUMANODE, memory));) {
        const double *figures = hls_facts_of(memory)->measured.figures;
        bool is_usable = hls_facts_of(memory)->measured.group == 1;
        for (int i = 0; i < HLS_FIGURE_COUNT; i++)
            is_usable &= figures[i] > 0;
        if (!is_usable)
            continue;
        weights->write = figures[HLS_WRITE] / figures[HLS_READ];
        weights->patterns[HLS_PATTERN_SEQUENTIAL] = figures[HLS_READ] / figures[HLS_RANDOM];
        weights->patterns[HLS_PATTERN_STRIDED] = figures[HLS_STRIDED] / figures[HLS_RANDOM];
        weights->same_expression =
            figures[HLS_SAME_EXPRESSION] / figures[HLS_DIFFERENT_EXPRESSIONS];
        return true;
    }
    return false;
}

static int best_first(const void *left, const void *right) {
    const struct object *a = *(struct object *const *)left, *b = *(struct object *const *)right;
    return a->cluster - b->cluster ?: HLS_COMPARE(b->score, a->score) ?: HLS_COMPARE(b->own_score, a->own_score)
               ?: strcmp(a->placement, b->placement);
}

static void rank_objects(struct objects objects) {
    double *logarithms = hls_allocate(objects.count, sizeof *logarithms);
    int *groups = hls_allocate(objects.count, sizeof *groups), count = 0;
    for (int i = 0; i < objects.count; i++) {
        struct object *object = objects.list[i];
        if (object->score == 0)
            object->cluster = UNUSED;
        else if (object->bytes > 0 && object->bytes < CACHED_BYTES)
            object->cluster = CACHED;
        else
            logarithms[count++] = log10(object->score);
    }
    group_by_k_means(&(struct points){count, 1, logarithms}, CLUSTER_RADIUS, MOST_CLUSTERS, groups);
    for (int i = 0, point = 0; i < objects.count; i++)
        objects.list[i]->cluster = objects.list[i]->cluster ?: groups[point++];
    qsort(objects.list, objects.count, sizeof(void *), best_first);
    free(groups);
    free(logarithms);
}

static void print_object(const struct object *object) {
    char cluster[16], accesses[2][48];
    snprintf(cluster, sizeof cluster, object->cluster == CACHED ? "cached" : "%d", object->cluster);
    for (int writes = 0; writes < 2; writes++) {
        const int *counts = object->accesses[writes];
        snprintf(accesses[writes], sizeof *accesses, "%d/%d/%d", counts[HLS_PATTERN_SEQUENTIAL],
                 counts[HLS_PATTERN_STRIDED], counts[HLS_PATTERN_RANDOM]);
    }
    print_line("%7s %10.4g %5d %9s %9s  %s", cluster, object->score, (int)object->deepest_loop,
               accesses[0], accesses[1], object->name);
    if (object->partner)
        print_line("%47s closest to %s (%.4g)", "", object->partner->name, object->proximity);
}

static void print_scores(struct objects objects, const struct weights *weights, bool is_measured) {
    print_line("Scores, estimated from the source with %s weights:",
               is_measured ? "measured" : "default");
    print_line("  write %.3g, sequential %.3g, strided %.3g, random 1, same expression %.3g",
               weights->write, weights->patterns[HLS_PATTERN_SEQUENTIAL],
               weights->patterns[HLS_PATTERN_STRIDED], weights->same_expression);
    puts("Reads and writes count the sequential/strided/random accesses.\n\n"
         "cluster      score depth     reads    writes  object");
    int count = 0;
    for (; count < objects.count && objects.list[count]->cluster != UNUSED; count++)
        if (count < MOST_LISTED)
            print_object(objects.list[count]);
    if (count > MOST_LISTED)
        printf("%46sand %d more\n", "", count - MOST_LISTED);
}

static int fastest_first(const void *left, const void *right) {
    const struct memory *a = left, *b = right;
    return HLS_COMPARE(a->stream_cost, b->stream_cost)
               ?: HLS_COMPARE(a->load_cost + a->store_cost, b->load_cost + b->store_cost);
}

// An object of unknown size takes no room here, so only the top cluster's may take a faster memory:
// allocated first, a colder one could fill it. If none has room, the slowest gets the object.
static void place_object(struct plan *plan, struct object *object) {
    int copies = object->scope < 0 ? hls_job->node_size : hls_instance_count(object->scope);
    int64_t pages = pages_for((int64_t)fmin(object->bytes, LARGEST_OBJECT / copies)) * copies;
    bool may_rise = object->cluster == 1 || (pages > 0 && object->cluster != UNUSED);
    struct memory *memory = may_rise ? plan->memories.list : ordinary_memory(&plan->memories);
    while (memory->used + MAX(pages, 1) > memory->pages &&
           memory + 1 < plan->memories.list + plan->memories.count)
        memory++;
    put_item(add_item(plan, (struct item){object->name, object->placement, .pages = pages}),
             memory);
    object->memory = memory;
}

void plan_from_code(struct plan *plan, char *const *paths, bool is_local) {
    static struct code code;
    for (; *paths; paths++)
        read_code(&code, *paths);
    if (!symbol_named(&code, "main")->function)
        errx(EXIT_FAILURE, "main was not analysed; compile its file with 'hlscc --analyze', and "
                           "name the program as well as its libraries");
    const struct flow *flow = trace_flow(&code);
    if (!flow->is_complete)
        warnx("the program is too intricate to follow every pointer, so the scores are rough");
    struct objects objects = find_objects(&code, flow);
    if (objects.count == 0) {
        puts("The program has no global or allocation of a page or more.");
        return;
    }

    struct weights weights = default_weights;
    bool is_measured = is_local && measured_weights(&weights);
    score_objects(flow, &weights);
    rank_objects(objects);
    print_scores(objects, &weights, is_measured);

    qsort(plan->memories.list, plan->memories.count, sizeof(struct memory), fastest_first);
    // An object's closest partner in the cluster goes next, while there may still be room beside
    // it.
    for (int i = 0; i < objects.count; i++)
        for (struct object *object = objects.list[i];
             object && !object->memory && object->cluster == objects.list[i]->cluster;
             object = object->partner)
            place_object(plan, object);
    printf("\nSizes are for %d rank%s on a node; '?' is one that only a run would tell.\n",
           hls_job->node_size, hls_job->node_size == 1 ? "" : "s");
}
