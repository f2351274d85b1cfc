// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/job/memory.h"
#include "tools/hlsprof/record/record.h"

#include <dirent.h>
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_MODULES = 1 << (64 - RAW_OFFSET_BITS),
    FRAMES_TEXT = RAW_FRAMES * 21 + 3
};

struct import {
    sqlite3_stmt *inserts[RAW_TYPES];
    sqlite3_stmt *insert_pointer;
    int node;
    int module_count;
    int64_t module_ids[MOST_MODULES]; // By the node's numbers.
};

static uint64_t frame_in_job(const struct import *import, uint64_t frame) {
    uint64_t number = frame >> RAW_OFFSET_BITS;
    return import->module_ids[number] << RAW_OFFSET_BITS | (frame - (number << RAW_OFFSET_BITS));
}

static const char *frames_as_json(const struct import *import, const struct raw_stack *stack,
                                  char text[FRAMES_TEXT]) {
    char *end = stpcpy(text, "[");
    for (int i = 0; i < RAW_FRAMES && stack->frames[i]; i++)
        end += sprintf(end, "%s%" PRIu64, i ? "," : "", frame_in_job(import, stack->frames[i]));
    stpcpy(end, "]");
    return text;
}

static void import_node(struct import *import, sqlite3_stmt *insert, const void *entry) {
    const struct raw_node *node = entry;
    import->node = node->first_rank;
    import->module_count = 0;
    next_row(with(insert, "iisiiiiiii", node->first_rank, node->ranks, node->host,
                  node->is_complete, node->job_ranks, node->sets_per_sample, node->is_instrumented,
                  node->has_region, node->has_cut_stacks, node->has_begun));
}

static void import_module(struct import *import, sqlite3_stmt *insert, const void *entry) {
    const struct raw_module *module = entry;
    next_row(with(insert, "lsl", module->identity, module->path, module->is_program));
    sqlite3_stmt *id =
        prepare(sqlite3_db_handle(insert), "SELECT id FROM raw_modules WHERE identity = ?");
    next_row(with(id, "l", module->identity));
    import->module_ids[import->module_count++ % MOST_MODULES] = number_at(id, 0);
    sqlite3_finalize(id);
}

static void import_object(struct import *import, sqlite3_stmt *insert, const void *entry) {
    static const char *const kinds[] = {
        [RAW_GLOBAL] = "global", [RAW_HEAP] = "heap", [RAW_STACK] = "stack", [RAW_OTHER] = "other"};
    const struct raw_object *object = entry;
    char frames[FRAMES_TEXT];
    next_row(with(insert, "liisiiilliilllss", object->key, import->node, object->rank,
                  kinds[object->kind % (RAW_OTHER + 1)], object->is_shared, object->is_temporary,
                  object->copies, object->size, object->blocks, object->is_holder,
                  object->is_constant, object->misses.loads, object->misses.stores,
                  object->streamed_misses, object->symbol,
                  frames_as_json(import, &object->stack, frames)));
    for (int i = 0; i < RAW_HOLDERS && object->holders[i]; i++)
        next_row(with(import->insert_pointer, "ll", object->holders[i], object->key));
}

static void import_phase(struct import *import, sqlite3_stmt *insert, const void *entry) {
    const struct raw_phase *phase = entry;
    char frames[FRAMES_TEXT];
    next_row(with(insert, "iiss", phase->number, phase->rank, phase->call,
                  frames_as_json(import, &phase->stack, frames)));
}

static void import_digest(struct import *import, sqlite3_stmt *insert, const void *entry) {
    const struct raw_digest *digest = entry;
    const struct raw_contents *contents = &digest->contents;
    next_row(with(insert, "liiillllli", digest->key, digest->rank, digest->phase, import->node,
                  contents->bytes, contents->sample.plain, contents->sample.translated,
                  contents->whole.plain, contents->whole.translated, digest->has_whole));
}

static void import_parts(struct import *import, sqlite3_stmt *insert, const void *entry) {
    const struct raw_parts *parts = entry;
    for (int64_t i = 0; i < RAW_SLICES; i++) {
        const struct raw_contents *slice = &parts->slices[i];
        if (slice->whole.plain)
            next_row(with(insert, "lilllll", parts->key, import->node, i << parts->shift,
                          (i + 1) << parts->shift, slice->bytes, slice->whole.plain,
                          slice->whole.translated));
    }
}

static void import_cache(struct import *import, sqlite3_stmt *insert, const void *entry) {
    const struct raw_cache *cache = entry;
    next_row(
        with(insert, "iilii", import->node, cache->level, cache->size, cache->ways, cache->ranks));
}

static void import_slices(struct import *import, sqlite3_stmt *insert, const void *entry) {
    const struct raw_slice_misses *misses = entry;
    for (int64_t i = 0; i < RAW_SLICES; i++) {
        const struct raw_misses *slice = &misses->slices[i];
        if (slice->loads || slice->stores)
            next_row(with(insert, "liillll", misses->key, import->node, misses->shift,
                          misses->largest_block, i << misses->shift, slice->loads, slice->stores));
    }
}

static void import_note(struct import *import, sqlite3_stmt *insert, const void *entry) {
    (void)import;
    next_row(with(insert, "s", entry));
}

static void import_seat(struct import *import, sqlite3_stmt *insert, const void *entry) {
    (void)import;
    const struct raw_seat *seat = entry;
    next_row(with(insert, "iiii", seat->rank, seat->numa, seat->cache, seat->core));
}

static void import_memory(struct import *import, sqlite3_stmt *insert, const void *entry) {
    (void)import;
    const struct raw_memory *memory = entry;
    next_row(with(insert, "ilsi", memory->number, memory->size, memory->kind, memory->numa));
}

static void import_residence(struct import *import, sqlite3_stmt *insert, const void *entry) {
    (void)import;
    const struct raw_residence *part = entry;
    next_row(
        with(insert, "lisil", part->key, part->first_rank, part->scope, part->memory, part->bytes));
}

static void import_counter(struct import *import, sqlite3_stmt *insert, const void *entry) {
    (void)import;
    const struct raw_counter *counter = entry;
    next_row(with(insert, "isssi", counter->number, counter->name, counter->component,
                  counter->unit, counter->is_level));
}

static void import_reading(struct import *import, sqlite3_stmt *insert, const void *entry) {
    const struct raw_reading *reading = entry;
    next_row(with(insert, "lidd", reading->number, import->node, reading->seconds, reading->value));
}

static void import_samples(struct import *import, sqlite3_stmt *insert, const void *entry) {
    const struct raw_samples *samples = entry;
    const struct raw_sample_class *class = &samples->class;
    next_row(with(insert, "lliisiilill", class->key,
                  class->frame ? frame_in_job(import, class->frame) : 0, import->node,
                  class->domain, source_name(class->source), class->is_plain, class->is_idle,
                  samples->count, class->is_timed, samples->latency, samples->loads));
}

static void import_probe(struct import *import, sqlite3_stmt *insert, const void *entry) {
    const struct raw_probe *probe = entry;
    next_row(with(insert, "idd", import->node, probe->seconds, probe->nanoseconds));
}

static const struct {
    size_t size;
    void (*import)(struct import *import, sqlite3_stmt *insert, const void *entry);
    const char *insert;
} types[RAW_TYPES] = {
    [RAW_NODE] = {sizeof(struct raw_node), import_node,
                  "INSERT INTO raw_nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
    [RAW_MODULE] = {sizeof(struct raw_module), import_module,
                    "INSERT OR IGNORE INTO raw_modules VALUES (NULL, ?, ?, ?)"},
    [RAW_OBJECT] = {sizeof(struct raw_object), import_object,
                    "INSERT INTO raw_objects "
                    "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
    [RAW_PHASE] = {sizeof(struct raw_phase), import_phase,
                   "INSERT INTO raw_phases VALUES (?, ?, ?, ?)"},
    [RAW_DIGEST] = {sizeof(struct raw_digest), import_digest,
                    "INSERT OR IGNORE INTO raw_digests VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, "
                    "iif(?10, ?8, NULL), iif(?10, ?9, NULL))"},
    [RAW_PARTS] = {sizeof(struct raw_parts), import_parts,
                   "INSERT INTO raw_parts VALUES (?, ?, ?, ?, ?, ?, ?)"},
    [RAW_CACHE] = {sizeof(struct raw_cache), import_cache,
                   "INSERT INTO caches VALUES (?, ?, ?, ?, ?)"},
    [RAW_SLICE_MISSES] = {sizeof(struct raw_slice_misses), import_slices,
                          "INSERT INTO raw_slices VALUES (?, ?, ?, ?, ?, ?, ?)"},
    [RAW_NOTE] = {0, import_note, "INSERT OR IGNORE INTO notes VALUES (?)"},
    [RAW_SEAT] = {sizeof(struct raw_seat), import_seat, "INSERT INTO seats VALUES (?, ?, ?, ?)"},
    [RAW_MEMORY] = {sizeof(struct raw_memory), import_memory,
                    "INSERT INTO memories VALUES (?, ?, nullif(?, ''), nullif(?, -1))"},
    [RAW_RESIDENCE] = {sizeof(struct raw_residence), import_residence,
                       "INSERT INTO raw_residence VALUES (?, ?, nullif(?, ''), ?, ?)"},
    [RAW_COUNTER] = {sizeof(struct raw_counter), import_counter,
                     "INSERT OR IGNORE INTO counters VALUES (?, ?, ?, ?, ?)"},
    [RAW_READING] = {sizeof(struct raw_reading), import_reading,
                     "INSERT INTO raw_readings VALUES (?, ?, ?, ?)"},
    [RAW_SAMPLES] = {sizeof(struct raw_samples), import_samples,
                     "INSERT INTO raw_samples "
                     "VALUES (?, ?, ?, ?, ?, ?, ?, ?, iif(?, ?, NULL), ?)"},
    [RAW_PROBE] = {sizeof(struct raw_probe), import_probe,
                   "INSERT INTO probes VALUES (?, nullif(?, 0), ?)"},
};

// A program that crashed may have written over its entries, so they are not trusted.
static void import_segment(struct import *import, const char *segment, size_t size) {
    for (const char *next = segment; next + sizeof(struct raw_header) <= segment + size;) {
        const struct raw_header *header = (const struct raw_header *)next;
        next += sizeof *header;
        if (header->type == RAW_NOTHING || header->type >= RAW_TYPES || header->size % 8 != 0 ||
            header->size < types[header->type].size || header->size > segment + size - next)
            return;
        types[header->type].import(import, import->inserts[header->type], next);
        next += header->size;
    }
}

static void import_file(struct import *import, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        err(EXIT_FAILURE, "cannot read %s", path);
    char *segment = hls_allocate(1, RAW_SEGMENT + 1); // So that any text has an end.
    for (size_t size; (size = fread(segment, 1, RAW_SEGMENT, file)) > 0;) {
        show_progress("reading the nodes' data");
        import_segment(import, segment, size);
    }
    if (ferror(file))
        err(EXIT_FAILURE, "cannot read %s", path);
    free(segment);
    fclose(file);
}

void import_nodes(sqlite3 *run, const char *folder) {
    struct import *import = hls_allocate(1, sizeof *import);
    for (int type = RAW_NODE; type < RAW_TYPES; type++)
        import->inserts[type] = prepare(run, types[type].insert);
    import->insert_pointer = prepare(run, "INSERT OR IGNORE INTO raw_pointers VALUES (?, ?)");
    DIR *entries = opendir(folder);
    if (!entries)
        err(EXIT_FAILURE, "cannot read %s", folder);
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (strncmp(entry->d_name, RAW_NODE_FILE, strlen(RAW_NODE_FILE)) != 0)
            continue;
        char *path = hls_format("%s/%s", folder, entry->d_name);
        import_file(import, path);
        free(path);
    }
    closedir(entries);
    free(import);
}
