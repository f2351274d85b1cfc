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

// hlsprof imports one job, and one of its nodes at a time.
static sqlite3 *run;
static int first_rank;
static int module_count;
static int64_t module_ids[MOST_MODULES]; // By the node's numbers.

// Takes the arguments of `with`, and prepares the statement only once.
#define INSERT(statement, ...)                                                             \
    do {                                                                                   \
        static sqlite3_stmt *insert;                                                       \
        next_row(with(insert = insert ?: prepare(run, "INSERT " statement), __VA_ARGS__)); \
    } while (0)

static uint64_t frame_in_job(uint64_t frame) {
    uint64_t number = frame >> RAW_OFFSET_BITS;
    return module_ids[number] << RAW_OFFSET_BITS | (frame - (number << RAW_OFFSET_BITS));
}

static const char *frames_as_json(const struct raw_stack *stack, char text[FRAMES_TEXT]) {
    char *end = stpcpy(text, "[");
    for (int i = 0; i < RAW_FRAMES && stack->frames[i]; i++)
        end += sprintf(end, "%s%" PRIu64, i ? "," : "", frame_in_job(stack->frames[i]));
    stpcpy(end, "]");
    return text;
}

static void import_node(const struct raw_node *node) {
    first_rank = node->first_rank;
    module_count = 0;
    INSERT("INTO raw_nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "iisiiiiiii", node->first_rank,
           node->ranks, node->host, node->is_complete, node->job_ranks, node->sets_per_sample,
           node->is_instrumented, node->has_region, node->has_cut_stacks, node->has_begun);
}

static void import_module(const struct raw_module *module) {
    INSERT("OR IGNORE INTO raw_modules VALUES (NULL, ?, ?, ?, ?)", "lsii", module->identity,
           module->path, module->is_program, module->is_users);
    sqlite3_stmt *id = prepare(run, "SELECT id FROM raw_modules WHERE identity = ?");
    next_row(with(id, "l", module->identity));
    module_ids[module_count++ % MOST_MODULES] = number_at(id, 0);
    sqlite3_finalize(id);
}

static void import_object(const struct raw_object *object) {
    static const char *const kinds[] = {
        [RAW_GLOBAL] = "global", [RAW_HEAP] = "heap", [RAW_STACK] = "stack", [RAW_OTHER] = "other"};
    char frames[FRAMES_TEXT];
    INSERT("INTO raw_objects VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           "liisiiilliilllss", object->key, first_rank, object->rank,
           kinds[object->kind % (RAW_OTHER + 1)], object->is_shared, object->is_temporary,
           object->copies, object->size, object->blocks, object->is_holder, object->is_constant,
           object->misses.loads, object->misses.stores, object->streamed_misses, object->symbol,
           frames_as_json(&object->stack, frames));
    for (int i = 0; i < RAW_HOLDERS && object->holders[i]; i++)
        INSERT("OR IGNORE INTO raw_pointers VALUES (?, ?)", "ll", object->holders[i], object->key);
}

static void import_phase(const struct raw_phase *phase) {
    char frames[FRAMES_TEXT];
    INSERT("INTO raw_phases VALUES (?, ?, ?, ?)", "iiss", phase->number, phase->rank, phase->call,
           frames_as_json(&phase->stack, frames));
}

static void import_digest(const struct raw_digest *digest) {
    const struct raw_contents *contents = &digest->contents;
    INSERT("OR IGNORE INTO raw_digests VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, iif(?10, ?8, NULL), "
           "iif(?10, ?9, NULL))",
           "liiillllli", digest->key, digest->rank, digest->phase, first_rank, contents->bytes,
           contents->sample.plain, contents->sample.translated, contents->whole.plain,
           contents->whole.translated, digest->has_whole);
}

static void import_parts(const struct raw_parts *parts) {
    for (int64_t i = 0; i < RAW_SLICES; i++) {
        const struct raw_contents *slice = &parts->slices[i];
        if (slice->whole.plain)
            INSERT("INTO raw_parts VALUES (?, ?, ?, ?, ?, ?, ?)", "lilllll", parts->key, first_rank,
                   i << parts->shift, (i + 1) << parts->shift, slice->bytes, slice->whole.plain,
                   slice->whole.translated);
    }
}

static void import_write(const struct raw_write *write) {
    static const char *const actions[] = {[RAW_ALLOCATE] = "allocate",
                                          [RAW_MAP] = "map",
                                          [RAW_STORE] = "write",
                                          [RAW_RECEIVE] = "receive",
                                          [RAW_FREE] = "free"};
    char frames[FRAMES_TEXT];
    INSERT("INTO raw_writes VALUES (?, ?, ?, ?, ?, ?, ?)", "lslills", write->key,
           actions[write->action % RAW_ACTIONS], write->site, write->rank, write->start,
           write->rounds, frames_as_json(&write->stack, frames));
}

static void import_cache(const struct raw_cache *cache) {
    INSERT("INTO caches VALUES (?, ?, ?, ?, ?)", "iilii", first_rank, cache->level, cache->size,
           cache->ways, cache->ranks);
}

static void import_slices(const struct raw_slice_misses *misses) {
    for (int64_t i = 0; i < RAW_SLICES; i++) {
        const struct raw_misses *slice = &misses->slices[i];
        if (slice->loads || slice->stores)
            INSERT("INTO raw_slices VALUES (?, ?, ?, ?, ?, ?, ?)", "liillll", misses->key,
                   first_rank, misses->shift, misses->largest_block, i << misses->shift,
                   slice->loads, slice->stores);
    }
}

static void import_note(const char *text) {
    INSERT("OR IGNORE INTO notes VALUES (?)", "s", text);
}

static void import_seat(const struct raw_seat *seat) {
    INSERT("INTO seats VALUES (?, ?, ?, ?)", "iiii", seat->rank, seat->numa, seat->cache,
           seat->core);
}

static void import_memory(const struct raw_memory *memory) {
    INSERT("INTO memories VALUES (?, ?, nullif(?, ''), nullif(?, -1))", "ilsi", memory->number,
           memory->size, memory->kind, memory->numa);
}

static void import_residence(const struct raw_residence *part) {
    INSERT("INTO raw_residence VALUES (?, ?, nullif(?, ''), ?, ?)", "lisil", part->key,
           part->first_rank, part->scope, part->memory, part->bytes);
}

static void import_counter(const struct raw_counter *counter) {
    INSERT("OR IGNORE INTO counters VALUES (?, ?, ?, ?, ?)", "isssi", counter->number,
           counter->name, counter->component, counter->unit, counter->is_level);
}

static void import_reading(const struct raw_reading *reading) {
    INSERT("INTO raw_readings VALUES (?, ?, ?, ?)", "lidd", reading->number, first_rank,
           reading->seconds, reading->value);
}

static void import_samples(const struct raw_samples *samples) {
    const struct raw_sample_class *class = &samples->class;
    INSERT("INTO raw_samples VALUES (?, ?, ?, ?, ?, ?, ?, ?, iif(?, ?, NULL), ?)", "lliisiilill",
           class->key, class->frame ? frame_in_job(class->frame) : 0, first_rank, class->domain,
           source_name(class->source), class->is_plain, class->is_idle, samples->count,
           class->is_timed, samples->latency, samples->loads);
}

static void import_probe(const struct raw_probe *probe) {
    INSERT("INTO probes VALUES (?, nullif(?, 0), ?)", "idd", first_rank, probe->seconds,
           probe->nanoseconds);
}

#define IMPORT(number, type, function) \
    case number:                       \
        return header->size >= sizeof(type) && (function((const void *)(header + 1)), true)

// Returns false for what is no entry.
static bool import_entry(const struct raw_header *header) {
    uint32_t type = header->type;
    switch (type) {
        IMPORT(RAW_NODE, struct raw_node, import_node);
        IMPORT(RAW_MODULE, struct raw_module, import_module);
        IMPORT(RAW_OBJECT, struct raw_object, import_object);
        IMPORT(RAW_PHASE, struct raw_phase, import_phase);
        IMPORT(RAW_DIGEST, struct raw_digest, import_digest);
        IMPORT(RAW_PARTS, struct raw_parts, import_parts);
        IMPORT(RAW_WRITE, struct raw_write, import_write);
        IMPORT(RAW_CACHE, struct raw_cache, import_cache);
        IMPORT(RAW_SLICE_MISSES, struct raw_slice_misses, import_slices);
        IMPORT(RAW_NOTE, char, import_note);
        IMPORT(RAW_SEAT, struct raw_seat, import_seat);
        IMPORT(RAW_MEMORY, struct raw_memory, import_memory);
        IMPORT(RAW_RESIDENCE, struct raw_residence, import_residence);
        IMPORT(RAW_COUNTER, struct raw_counter, import_counter);
        IMPORT(RAW_READING, struct raw_reading, import_reading);
        IMPORT(RAW_SAMPLES, struct raw_samples, import_samples);
        IMPORT(RAW_PROBE, struct raw_probe, import_probe);
    default:
        return false;
    }
}

// A program that crashed may have written over its entries, so they are not trusted.
static void import_segment(const char *segment, size_t size) {
    for (const char *next = segment; next + sizeof(struct raw_header) <= segment + size;) {
        const struct raw_header *header = (const struct raw_header *)next;
        next += sizeof *header;
        if (header->size % 8 != 0 || header->size > segment + size - next || !import_entry(header))
            return;
        next += header->size;
    }
}

static void import_file(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        err(EXIT_FAILURE, "cannot read %s", path);
    char *segment = hls_allocate(1, RAW_SEGMENT + 1); // So that any text has an end.
    for (size_t size; (size = fread(segment, 1, RAW_SEGMENT, file)) > 0;) {
        show_progress("reading the nodes' data");
        import_segment(segment, size);
    }
    if (ferror(file))
        err(EXIT_FAILURE, "cannot read %s", path);
    free(segment);
    fclose(file);
}

void import_nodes(sqlite3 *database, const char *folder) {
    run = database;
    DIR *entries = opendir(folder);
    if (!entries)
        err(EXIT_FAILURE, "cannot read %s", folder);
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (strncmp(entry->d_name, RAW_NODE_FILE, strlen(RAW_NODE_FILE)) != 0)
            continue;
        char *path = hls_format("%s/%s", folder, entry->d_name);
        import_file(path);
        free(path);
    }
    closedir(entries);
}
