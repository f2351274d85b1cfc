// SPDX-License-Identifier: LGPL-3.0-or-later
// Every rank has its own descriptor of a variable, in its own clone of the module. They are all at
// the same location in that module, which is how ranks find the variable's one definition.
#include "runtime/storage/variables.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/tree.h"
#include "runtime/storage/budget.h"
#include "runtime/storage/space.h"
#include "runtime/storage/storage.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    SLAB_SIZE = 64 << 10,
    SMALL_SIZE = SLAB_SIZE / 8, // An instance's variables up to this size share pages.
    UNCHECKED_BYTES = 8 << 20,  // Asking how much memory there is costs more than so little risks.
};

// What is left of the pages that an instance's small variables go to.
struct slab {
    char *next;
    size_t room;
};

HLS_COMMON struct hls_definition *hls_definitions;
HLS_COMMON _Atomic bool hls_has_concurrent_data;
bool hls_has_variables;
void (*hls_amend_preference)(struct hls_location location, struct hls_preference *preference);

// Guards the definitions and all below. Ranks that attach a copy wait here for its initial value.
HLS_DEFINE_COMMON_LOCK(lock);
HLS_COMMON static struct hls_definition **end_of_definitions = &hls_definitions;
HLS_COMMON static void *definitions_by_location;
static struct slab *slabs[HLS_SCOPE_COUNT];
HLS_COMMON static uint64_t promised_bytes;
HLS_COMMON static uint64_t available_bytes;

void hls_storage_start(void) {
    if (hls_whole_range.size == 0)
        hls_reserve_space();
    hls_show_space_to_sanitizer();
    hls_heaps_start();
    hls_workers_start();
    hls_find_libc_callers();
    for (unsigned scope = 0; scope < HLS_SCOPE_COUNT; scope++)
        slabs[scope] = hls_allocate_common(hls_instance_count(scope), sizeof **slabs);
}

static int compare_locations(const void *left, const void *right) {
    const struct hls_location *a = left;
    const struct hls_location *b = right;
    return HLS_COMPARE(a->offset, b->offset) ?: strcmp(a->module, b->module);
}

static void make_preferences(struct hls_definition *definition) {
    const struct hls_variable *variable = definition->descriptor;
    definition->preference.name = variable->name;
    definition->preference.kind = variable->kind | variable->policy << HLS_POLICY_SHIFT;
    if (hls_amend_preference)
        hls_amend_preference(definition->location, &definition->preference);
    char *name = hls_format("heap of %s", variable->name);
    definition->heap_preference.name = hls_common_copy(name);
    free(name);
    definition->heap_preference.kind = definition->preference.kind;
}

// Another process may have the module elsewhere.
static void copy_description(struct hls_definition *definition) {
    struct hls_variable *descriptor = hls_allocate_common(1, sizeof *descriptor);
    *descriptor = *definition->descriptor;
    descriptor->name = hls_common_copy(descriptor->name);
    definition->descriptor = descriptor;
    definition->location.module = hls_common_copy(definition->location.module);
}

static struct hls_definition *definition_at(struct hls_location location,
                                            const struct hls_variable *variable) {
    struct hls_definition *found = hls_find(&location, &definitions_by_location, compare_locations);
    if (found)
        return found;
    size_t copies = hls_instance_count(variable->scope);
    struct hls_definition *definition =
        hls_allocate_common(1, sizeof *definition + copies * sizeof *definition->copies);
    definition->location = location;
    definition->descriptor = variable;
    if (hls_ranks_are_processes())
        copy_description(definition);
    make_preferences(definition);
    if (hls_is_concurrent(variable))
        hls_has_concurrent_data = true;
    hls_insert_common(definition, &definitions_by_location, compare_locations);
    *end_of_definitions = definition;
    end_of_definitions = &definition->next;
    return definition;
}

static _Noreturn void stop_for_lack(const struct hls_variable *variable, const char *of_what,
                                    uint64_t limit, const char *remedy) {
    hls_stop(EXIT_FAILURE,
             "not enough %s for HLS variable '%s' (%d x %s at scope %s): the job has %s, and other "
             "HLS data take %s; %s",
             of_what, variable->name, hls_instance_count(variable->scope),
             hls_size_text(variable->size).text, hls_scope_name(variable->scope),
             hls_size_text(limit).text, hls_size_text(promised_bytes).text, remedy);
}

// Pages come on first touch, when the kernel can no longer refuse them but only kill.
static void check_memory(const struct hls_variable *variable) {
    if (variable->size <= UNCHECKED_BYTES && promised_bytes + variable->size <= UNCHECKED_BYTES)
        return;
    available_bytes = available_bytes ?: hls_available_memory();
    if (variable->size > available_bytes || promised_bytes > available_bytes - variable->size)
        stop_for_lack(variable, "memory", available_bytes, "shrink it or widen its scope");
}

static char *take_pages(const struct hls_instance *instance, struct hls_preference *preference,
                        size_t size, size_t alignment) {
    struct hls_object extent = {NULL, size, instance, preference, .type = HLS_EXTENT};
    extent.start = hls_take_space(extent, alignment);
    if (extent.start)
        hls_grant(extent);
    return extent.start;
}

// The checks guard whole pages, and `concurrent` data otherwise than the rest.
static char *take_storage(const struct hls_instance *instance, struct hls_definition *definition,
                          size_t size, size_t alignment) {
    struct hls_preference *preference = &definition->preference;
    if (size > SMALL_SIZE || alignment > SMALL_SIZE || hls_is_concurrent(definition->descriptor) ||
        preference->kind != HLS_KIND_DEFAULT || preference->parts)
        return take_pages(instance, preference, size, alignment);
    struct slab *slab = &slabs[instance->scope][instance->number];
    size_t padding = -(uintptr_t)slab->next & (alignment - 1);
    if (padding + size > slab->room) {
        slab->next = take_pages(instance, preference, SLAB_SIZE, alignment);
        slab->room = SLAB_SIZE;
        if (!slab->next)
            return NULL;
        padding = 0;
    }
    slab->room -= padding + size;
    slab->next += padding + size;
    return slab->next - size;
}

static void make_copy(struct hls_copy *copy, struct hls_definition *definition,
                      const struct hls_instance *instance, const void *image) {
    const struct hls_variable *variable = definition->descriptor;
    check_memory(variable);
    copy->size = variable->size ?: 1;
    // A line of its own, so that writing one variable does not slow the readers of the next.
    copy->start =
        take_storage(instance, definition, copy->size, MAX(variable->alignment, HLS_CACHE_LINE));
    if (!copy->start)
        stop_for_lack(variable, "address space", hls_shared_range.size,
                      "raise 'ulimit -v' and 'ulimit -d', or allow overcommit");
    promised_bytes += copy->size;
    int runner = hls_ranks_are_processes() ? instance->members[0] + 1 : 0;
    copy->heap = (struct hls_heap){variable->name, instance, &definition->heap_preference,
                                   .base = &copy->heap, .process = runner};
    copy->definition = definition;
    int last_process = hls_ranks_are_processes() ? hls_job->node_size : 0;
    copy->traced = hls_allocate_common(last_process + 1, sizeof(void *));
    if (image) {
        HLS_NOTIFY(runtime_writes, copy->start, copy->size, true);
        memcpy(copy->start, image, variable->size);
        HLS_NOTIFY(runtime_writes, copy->start, copy->size, false);
    }
    hls_register((struct hls_object){copy->start, copy->size, instance, &definition->preference,
                                     HLS_COPY, .name = variable->name, .copy = copy});
}

static void check_descriptor(const struct hls_variable *variable, uint32_t declared_scope) {
    if (variable->magic != HLS_VARIABLE_MAGIC)
        hls_stop(EXIT_FAILURE, "the descriptor of an HLS variable is damaged; rebuild the program");
    if (variable->version > HLS_ABI_VERSION || variable->scope >= HLS_SCOPE_COUNT ||
        variable->kind > HLS_KIND_LARGE_CAP ||
        variable->policy > HLS_POLICY_INTERLEAVE >> HLS_POLICY_SHIFT)
        hls_stop(EXIT_FAILURE, "'%s' was compiled by a newer HLS; use that one's hlsrun",
                 variable->name);
    if (variable->scope != declared_scope)
        hls_stop(EXIT_FAILURE,
                 "HLS variable '%s' is defined with scope %s but declared with scope %s in another "
                 "file; give it one pragma, in a header",
                 variable->name, hls_scope_name(variable->scope), hls_scope_name(declared_scope));
    if (hls_shared_range.size == 0)
        hls_stop(EXIT_FAILURE,
                 "HLS variable '%s' was loaded outside a job; start the program with hlsrun, or "
                 "name the library in LD_PRELOAD",
                 variable->name);
}

void hls_attach(struct hls_variable *variable, uint32_t declared_scope) {
    check_descriptor(variable, declared_scope);
    if (variable->address)
        return;
    int index = hls_current_index();
    struct hls_location location;
    if (index == HLS_NO_INDEX || !hls_location_of(variable, &location))
        hls_stop(EXIT_FAILURE,
                 "HLS variable '%s' is in a library that all ranks share; leave that one out of "
                 "--share-lib and LD_PRELOAD",
                 variable->name);
    const struct hls_instance *instance = hls_instance_around(index, variable->scope);
    // A `single` may be loading a library, and the trees are not its data.
    HLS_OWN_BLOCKS;
    pthread_mutex_lock(&lock);
    struct hls_definition *definition = definition_at(location, variable);
    struct hls_copy *copy = &definition->copies[instance->number];
    if (!copy->start)
        make_copy(copy, definition, instance, variable->image);
    if (!hls_has_variables)
        hls_has_variables = true;
    copy->users++;
    variable->address = copy->start;
    pthread_mutex_unlock(&lock);
    if (hls_rank_kind->publish)
        hls_rank_kind->publish(variable);
    hls_catch_up();
}

uint64_t hls_bytes_in_copies(void) {
    pthread_mutex_lock(&lock);
    uint64_t bytes = promised_bytes;
    for (const struct hls_definition *definition = hls_definitions; definition;
         definition = definition->next)
        for (int i = 0; i < hls_instance_count(definition->descriptor->scope); i++)
            bytes += definition->copies[i].heap.bytes;
    pthread_mutex_unlock(&lock);
    return bytes;
}
