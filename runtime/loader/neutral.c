// SPDX-License-Identifier: LGPL-3.0-or-later
// A pointer to a function is to one rank's clone of it, and code that was built without the plugin
// would call just that. So shared data gets a *neutral* function instead, which jumps to the clone
// of whoever calls it. An object gets a copy of its virtual table that lists such functions.
#include "runtime/loader/neutral.h"

#include "runtime/glibc/segments.h"
#include "runtime/job/memory.h"
#include "runtime/job/tree.h"
#include "runtime/loader/module.h"

#include <pthread.h>
#include <string.h>

enum {
    LARGEST_OFFSET = 1 << 30 // Of a base within an object. No module lies this low.
};

// Begins with the key by which a tree has it.
struct known_table {
    const void *key;
    struct hls_virtual_table versions;
};

struct hls_neutral_target hls_neutral_targets[HLS_NEUTRAL_COUNT];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t target_count;
static void *targets;
static void *tables; // Each is in there under both its versions.

static int compare_keys(const void *left, const void *right) {
    return HLS_COMPARE(*(const uintptr_t *)left, *(const uintptr_t *)right);
}

static const Elf64_Phdr *segment_at(const struct hls_module *module, size_t offset) {
    return module ? hls_segment_at(module->segments, module->segment_count, offset) : NULL;
}

// Returns NULL if the address is in no clone's code.
static void *make_neutral(void *function) {
    size_t offset = 0;
    const struct hls_module *module = hls_module_of_clone(function, &offset);
    const Elf64_Phdr *segment = segment_at(module, offset);
    if (!segment || !(segment->p_flags & PF_X))
        return NULL;
    struct hls_neutral_target wanted = {module->clones + offset, module->span, function};
    struct hls_neutral_target *target = hls_find(&wanted, &targets, compare_keys);
    if (!target) {
        if (target_count == HLS_NEUTRAL_COUNT)
            return function;
        hls_neutral_targets[target_count] = wanted;
        target = hls_insert(&hls_neutral_targets[target_count++], &targets, compare_keys);
    }
    return hls_neutral_functions[target - hls_neutral_targets];
}

void *hls_neutral_function(void *function) {
    size_t offset;
    if (!hls_module_of_clone(function, &offset))
        return function;
    HLS_OWN_BLOCKS;
    pthread_mutex_lock(&lock);
    void *neutral = make_neutral(function);
    pthread_mutex_unlock(&lock);
    return neutral ?: function;
}

static bool is_offset(const void *word) {
    return (uintptr_t)word + LARGEST_OFFSET < 2ul * LARGEST_OFFSET;
}

// A function may also be null, or of a library that the ranks share.
static bool may_be_function(void *word) {
    size_t offset = 0;
    const struct hls_module *module = hls_module_of_clone(word, &offset);
    const Elf64_Phdr *segment = segment_at(module, offset);
    return module ? segment && segment->p_flags & PF_X : !word || !is_offset(word);
}

static const struct known_table *add_table(const void *key, struct hls_virtual_table versions) {
    struct known_table *table = hls_allocate(1, sizeof *table);
    *table = (struct known_table){key, versions};
    return hls_insert(table, &tables, compare_keys);
}

// In the Itanium C++ ABI an object points to the table's functions. Before them are the type and,
// before that, offsets. Nothing says how many there are, so the copy may take a few words too many.
static const struct known_table *copy_table(void *const *functions) {
    size_t offset = 0;
    const struct hls_module *module = hls_module_of_clone(functions, &offset);
    const Elf64_Phdr *segment = segment_at(module, offset);
    if (!segment || offset % sizeof *functions != 0)
        return NULL;
    size_t most_before = (offset - segment->p_vaddr) / sizeof *functions;
    size_t most_after = (segment->p_vaddr + segment->p_memsz - offset) / sizeof *functions;
    if (most_before < 2 || !is_offset(functions[-2]))
        return NULL;
    size_t before = 2;
    while (before < most_before && is_offset(*(functions - before - 1)))
        before++;
    size_t after = 0;
    while (after < most_after && may_be_function(functions[after]))
        after++;
    void **copy = hls_allocate(before + after + 1, sizeof *copy);
    memcpy(copy, functions - before, before * sizeof *copy);
    for (size_t i = 0; i < after; i++)
        copy[before + i] = make_neutral(functions[i]) ?: functions[i];
    struct hls_virtual_table versions = {functions, copy + before};
    add_table(versions.neutral, versions);
    return add_table(versions.of_clone, versions);
}

bool hls_neutral_table(const void *table, struct hls_virtual_table *result) {
    HLS_OWN_BLOCKS;
    pthread_mutex_lock(&lock);
    const struct known_table *known = hls_find(&table, &tables, compare_keys) ?: copy_table(table);
    pthread_mutex_unlock(&lock);
    if (known)
        *result = known->versions;
    return known;
}
