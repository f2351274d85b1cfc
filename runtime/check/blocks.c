// SPDX-License-Identifier: LGPL-3.0-or-later
// Not all that a `single` allocates is meant to be shared: a library may set itself up in one, or
// the rank may keep the only pointer. So a block belongs to a variable only if that leads to it,
// which is not looked into until a rank writes or frees the block outside `single`.
//
// One search of all HLS data answers for every block, until a region changes some pointer. But a
// loop may have both a region and a question in each turn. So only a region's first runs call for a
// new search at once. After later ones, each question gets a short search from the variable whose
// heap has the block, and saves up for the next full one.
#include "runtime/check/blocks.h"

#include "runtime/check/first-runs.h"
#include "runtime/check/marks.h"
#include "runtime/check/search.h"
#include "runtime/job/job.h"
#include "runtime/job/mistakes.h"
#include "runtime/registry/registry.h"
#include "runtime/stacks/source.h"
#include "runtime/storage/block-map.h"
#include "runtime/sync/region.h"

#include <pthread.h>
#include <sys/param.h>

enum {
    WORK_PER_QUESTION = 1024, // In words read. It takes less than the fault that asks.
    WORK_PER_KEPT_BYTE = 1,
};

struct variable {
    const struct hls_copy *copy;
    struct variable *_Atomic next;
};

void (*hls_block_ends)(const void *start, size_t size);

// It only grows, under the registry's lock.
HLS_COMMON static struct variable *_Atomic variables;
HLS_COMMON static struct variable *_Atomic *end_of_variables = &variables;

// Set by regions, which in a loop only read them.
HLS_COMMON static struct runs runs;
HLS_COMMON static _Atomic bool is_stale = true;
HLS_COMMON static _Atomic bool is_urgent = true;

static __thread int open_regions __attribute__((tls_model("initial-exec")));

// Guards the marks and the writing of all below.
HLS_DEFINE_COMMON_LOCK(lock);
HLS_COMMON static _Atomic size_t work_of_search;
HLS_COMMON static _Atomic size_t saved_work;
HLS_COMMON static _Atomic size_t kept_bytes;
HLS_COMMON static const char *sample; // NULL, or a kept block that a short search finds.

static bool is_concurrent(const struct hls_copy *copy) {
    return hls_is_concurrent(copy->definition->descriptor);
}

static const struct hls_copy *owner_of(const void *block) {
    return hls_copy_with_heap(hls_heap_of(block));
}

static void release(char *block) {
    sample = block == sample ? NULL : sample;
    kept_bytes -= hls_heap_release(block);
}

static void search_all(void) {
    is_stale = is_urgent = false;
    forget_roots();
    size_t work = 0;
    for (int concurrent = false; concurrent <= true; concurrent++)
        for (const struct variable *each = variables; each; each = each->next)
            if (is_concurrent(each->copy) == concurrent)
                work += claim_blocks(each->copy);
    work_of_search = work;
    saved_work = 0;
}

static const struct hls_copy *find_root(const char *block) {
    const struct hls_copy *root = root_of(block);
    if (!is_stale)
        return root;
    const struct hls_copy *owner = owner_of(block);
    bool is_near = leads_to(owner, block, WORK_PER_QUESTION);
    if (is_near && (!root || !is_concurrent(owner)))
        set_root(block, root = owner);
    if (is_near && !is_concurrent(owner))
        return root;
    saved_work += WORK_PER_QUESTION;
    // An old verdict is not enough to stop the job.
    bool would_stop = root && !is_concurrent(root) && hls_checks != HLS_CHECKS_EXACT;
    if (would_stop || (is_urgent && !root) || saved_work >= work_of_search)
        search_all();
    return root_of(block);
}

bool hls_find_block(const void *address, struct hls_block *block) {
    struct hls_mapped_block found;
    if (!hls_block_holding(address, &found))
        return false;
    pthread_mutex_lock(&lock);
    *block = (struct hls_block){found.start, found.size, find_root(found.start), found.site};
    pthread_mutex_unlock(&lock);
    return true;
}

static void report_second_free(const struct hls_copy *variable, bool is_resized) {
    const char *name = variable->definition->descriptor->name;
    const char *line = hls_source_line(hls_users_code(NULL));
    int index = hls_current_index();
    hls_mistake(index == HLS_NO_INDEX ? variable->heap.instance->members[0] : index,
                "%s a heap block of '%s' at %s that was already freed or reallocated; the ranks "
                "share one block, so do that once, in a 'single(%s)'",
                is_resized ? "reallocated" : "freed", name, line, name);
}

// Without the pragmas the other ranks would still have their blocks. So what a rank frees outside a
// region is kept intact while a variable leads to it.
static bool may_free(const char *start, bool is_resized) {
    if (!hls_subscribers) // A forked child has data of its own.
        return true;
    struct hls_mapped_block block;
    if (!hls_block_holding(start, &block) || block.start != start) {
        report_second_free(owner_of(start), is_resized);
        return false;
    }
    if (hls_block_ends)
        hls_block_ends(start, block.size);
    bool has_readers = !hls_current_heap && open_regions == 0 && hls_sharer_count(start) > 1;
    if (!has_readers && !may_have_marks(start))
        return true;
    pthread_mutex_lock(&lock);
    // Another rank may have been just ahead.
    bool was_freed = is_kept(start) || !hls_block_holding(start, &block);
    const struct hls_copy *root = has_readers && !was_freed ? find_root(start) : root_of(start);
    bool stays = was_freed || (has_readers && root);
    if (!stays) {
        set_root(start, NULL);
    } else if (!was_freed) {
        keep(start);
        if (!sample && leads_to(owner_of(start), start, WORK_PER_QUESTION))
            sample = start;
        kept_bytes += block.size;
        saved_work += WORK_PER_KEPT_BYTE * block.size;
    }
    pthread_mutex_unlock(&lock);
    if (was_freed)
        report_second_free(root ?: owner_of(start), is_resized);
    return !stays;
}

static bool is_copy(const struct hls_object *object) {
    return object->type == HLS_COPY;
}

static void add_variable(struct hls_object *object) {
    struct variable *variable = hls_allocate_common(1, sizeof *variable);
    variable->copy = object->copy;
    *end_of_variables = variable;
    end_of_variables = &variable->next;
}

static void begin_region(const struct hls_instance *instance) {
    (void)instance;
    open_regions++;
    if (hls_current_heap)
        atomic_store_explicit(&hls_current_heap->site, hls_region_site(hls_current_index()),
                              memory_order_relaxed);
}

static void end_region(void) {
    open_regions--;
    bool is_early = is_among_first_runs(&runs, hls_region_site(hls_current_index()));
    if (is_early)
        is_urgent = true;
    if (!is_stale)
        is_stale = true;
    if (kept_bytes == 0 || MAX(saved_work, WORK_PER_KEPT_BYTE * kept_bytes) < work_of_search)
        return;
    pthread_mutex_lock(&lock);
    bool has_let_go = sample && !leads_to(owner_of(sample), sample, WORK_PER_QUESTION);
    if (has_let_go || (!sample && is_early) || saved_work >= work_of_search) {
        search_all();
        sweep_kept(release);
        sample = has_let_go ? NULL : sample;
    }
    pthread_mutex_unlock(&lock);
}

void hls_blocks_start(void) {
    static struct hls_subscriber subscriber = {
        .follows = is_copy,
        .added = add_variable,
        .writing_begins = begin_region,
        .writing_ends = end_region,
    };
    hls_subscribe(&subscriber);
    hls_heap_may_free = may_free;
}
