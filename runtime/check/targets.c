// SPDX-License-Identifier: LGPL-3.0-or-later
// Only memory that a rank may change counts as private. Constants and files are the same for all
// ranks, and the variables of the system's libraries and of MPI are used only for what they stand
// for.
#include "runtime/check/targets.h"

#include "arch.h"
#include "runtime/abi.h"
#include "runtime/job/memory.h"
#include "runtime/job/ranks.h"
#include "runtime/job/tree.h"
#include "runtime/registry/registry.h"
#include "runtime/stacks/owners.h"
#include "runtime/storage/heap.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    LOWEST_MAPPING = 1 << 16,
    WORK_PER_MODULE = 4,
    WORK_PER_MAPPING = 100,
};

struct question {
    uintptr_t address;
    struct hls_range range; // Of the segment or mapping that has it, or empty.
    bool may_change;
    bool is_of_file;
    size_t work;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *constants;

static bool holds(struct hls_range range, uintptr_t address) {
    return address - range.start < range.size;
}

// Ranges that overlap are equal.
static int compare_ranges(const void *left, const void *right) {
    const struct hls_range *a = left;
    const struct hls_range *b = right;
    return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

void hls_add_constant(const void *start, uint64_t size) {
    HLS_OWN_BLOCKS;
    struct hls_range *range = hls_allocate(1, sizeof *range);
    *range = (struct hls_range){(uintptr_t)hls_original_of(start), size ?: 1};
    pthread_mutex_lock(&lock);
    bool is_new = hls_insert(range, &constants, compare_ranges) == range;
    pthread_mutex_unlock(&lock);
    if (!is_new)
        free(range);
}

static bool is_constant(const char *original) {
    pthread_mutex_lock(&lock);
    bool found = hls_find(&(struct hls_range){(uintptr_t)original, 1}, &constants, compare_ranges);
    pthread_mutex_unlock(&lock);
    return found;
}

static int ask_module(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    struct question *question = context;
    question->work += WORK_PER_MODULE;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        struct hls_range range = {module->dlpi_addr + segment->p_vaddr, segment->p_memsz};
        bool is_relro = segment->p_type == PT_GNU_RELRO;
        if ((segment->p_type != PT_LOAD && !is_relro) || !holds(range, question->address))
            continue;
        question->range = range;
        question->may_change = !is_relro && segment->p_flags & PF_W;
        if (is_relro)
            break;
    }
    return question->range.size > 0;
}

// Threads' stacks and malloc's memory are private, writable, and of no file.
static void ask_kernel(struct question *question) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return;
    char *line = NULL;
    for (size_t room = 0; question->range.size == 0 && getline(&line, &room, maps) > 0;) {
        question->work += WORK_PER_MAPPING;
        char *rest;
        uintptr_t start = strtoull(line, &rest, 16);
        struct hls_range range = {start, strtoull(rest + 1, &rest, 16) - start};
        if (!holds(range, question->address))
            continue;
        question->range = range;
        question->is_of_file = strchr(rest, '/');
        // That stack has only the environment. But no process has any mapping of another.
        question->may_change =
            hls_ranks_are_processes() || (strncmp(rest, " rw-p", strlen(" rw-p")) == 0 &&
                                          !question->is_of_file && !strstr(rest, "[stack]"));
    }
    free(line);
    fclose(maps);
}

// The program has its own copies of the libraries' variables that it names, such as MPI's handles.
static bool is_users_variable(const char *original, const char *module) {
    Dl_info symbol;
    return hls_owner_of(module) == HLS_OF_USER &&
           !(dladdr(original, &symbol) && symbol.dli_sname &&
             strncmp(symbol.dli_sname, "ompi_", strlen("ompi_")) == 0);
}

static enum target judge_own_memory(struct question question, const void *frame) {
    if (holds(question.range, (uintptr_t)frame))
        return question.address > (uintptr_t)frame ? ON_STACK : HARMLESS;
    return hls_regions_take_other_memory ? HARMLESS : IN_PRIVATE_HEAP;
}

enum target judge_target(const char *address, const void *frame, struct surroundings *known) {
    const size_t slots = sizeof known->harmless / sizeof *known->harmless;
    if ((uintptr_t)address < LOWEST_MAPPING || (uintptr_t)address >> HLS_ADDRESS_BITS)
        return HARMLESS;
    if (holds(hls_whole_range, (uintptr_t)address))
        return judge_own_memory((struct question){0}, frame);
    if (hls_range_holds(hls_segment.common, address)) // The arguments and the environment.
        return HARMLESS;
    if (hls_is_in_late_module(address))
        return IN_LATE_MODULE;
    const char *original = hls_original_of(address);
    for (size_t i = 0; i < slots; i++)
        if (holds(known->harmless[i], (uintptr_t)original))
            return HARMLESS;
    if (is_constant(original))
        return HARMLESS;
    struct question question = {.address = (uintptr_t)original};
    if (holds(known->changing, question.address))
        return judge_own_memory((struct question){question.address, .range = known->changing},
                                frame);
    struct hls_location location;
    bool is_in_clone = hls_location_of(address, &location);
    bool is_in_module = dl_iterate_phdr(ask_module, &question) || is_in_clone;
    if (!is_in_module)
        ask_kernel(&question);
    known->work += question.work;
    if (question.may_change && is_in_clone)
        return is_users_variable(original, location.module) ? IN_GLOBAL : HARMLESS;
    if (question.may_change && question.is_of_file)
        return IN_MAPPED_FILE;
    if (question.may_change && !is_in_module) {
        known->changing = question.range;
        return judge_own_memory(question, frame);
    }
    known->harmless[known->count++ % slots] = question.range;
    return HARMLESS;
}
