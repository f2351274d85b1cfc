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
static int first_rank; // Of the node.
static int rank_offset;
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

// The processes of a host are one node. The files come in the order of their ranks.
static int node_of_process(const struct raw_node *process) {
    sqlite3_stmt *row =
        prepare(run, "SELECT first_rank FROM raw_nodes WHERE is_process AND host = ?");
    int first =
        next_row(with(row, "s", process->host)) ? (int)number_at(row, 0) : process->first_rank;
    sqlite3_finalize(row);
    return first;
}

static void import_node(const struct raw_node *node) {
    first_rank = node->is_process ? node_of_process(node) : node->first_rank;
    rank_offset = node->is_process ? node->first_rank : 0;
    module_count = 0;
    INSERT("INTO raw_nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (first_rank) DO "
           "UPDATE SET ranks = ranks + 1, complete = complete AND excluded.complete,"
           "  has_cut_stacks = has_cut_stacks OR excluded.has_cut_stacks",
           "iisiiiiiiii", first_rank, node->ranks, node->host, node->is_complete, node->job_ranks,
           node->sets_per_sample, node->is_instrumented, node->has_region, node->has_cut_stacks,
           node->has_begun, node->is_process);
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
    INSERT("INTO raw_objects VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
           "nullif(?, 0))",
           "liisiiilliilllssiidd", object->key, first_rank, object->rank + rank_offset,
           kinds[object->kind % (RAW_OTHER + 1)], object->is_shared, object->is_temporary,
           object->copies, object->size, object->blocks, object->is_holder, object->is_constant,
           object->misses.loads, object->misses.stores, object->streamed_misses, object->symbol,
           frames_as_json(&object->stack, frames), object->is_mapping, object->has_unlisted_blocks,
           object->born, object->died);
    for (int i = 0; i < RAW_HOLDERS && object->holders[i]; i++)
        INSERT("OR IGNORE INTO raw_pointers VALUES (?, ?)", "ll", object->holders[i], object->key);
}

static void import_phase(const struct raw_phase *phase) {
    char frames[FRAMES_TEXT];
    INSERT("INTO raw_phases VALUES (?, ?, ?, ?)", "iiss", phase->number, phase->rank + rank_offset,
           phase->call, frames_as_json(&phase->stack, frames));
}

static void import_digest(const struct raw_digest *digest) {
    const struct raw_contents *contents = &digest->contents;
    INSERT("OR IGNORE INTO raw_digests VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, iif(?12, ?9, NULL), "
           "iif(?12, ?10, NULL), iif(?12, ?11, NULL))",
           "liiillllllli", digest->key, digest->rank + rank_offset, digest->phase, first_rank,
           contents->bytes, contents->sample.plain, contents->sample.translated,
           contents->sample.masked, contents->whole.plain, contents->whole.translated,
           contents->whole.masked, digest->has_whole);
}

static void import_block(const struct raw_block *block) {
    INSERT("INTO raw_blocks VALUES (?, ?, ?, ?)", "lill", block->key, block->rank + rank_offset,
           block->hash.plain, block->hash.masked);
}

static void import_chunk(const struct raw_chunk *chunk) {
    INSERT("INTO raw_chunks VALUES (?, ?, ?, ?, ?, nullif(?, 0))", "liilll", chunk->key, first_rank,
           chunk->rank + rank_offset, chunk->epoch, chunk->bytes, chunk->fingerprint);
}

static void import_moment(const struct raw_moment *moment) {
    INSERT("OR IGNORE INTO raw_moments VALUES (?, ?, ?, ?)", "iiil", moment->rank + rank_offset,
           moment->number, first_rank, moment->collective);
}

static void import_growth(const struct raw_growth *growth) {
    INSERT("INTO raw_growth VALUES (?, ?, ?, ?)", "liil", growth->key, growth->rank + rank_offset,
           growth->moment, growth->bytes);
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
    INSERT("INTO raw_writes VALUES (?, ?, ?, ?, ?, nullif(?, 0), ?, ?)", "lslillls", write->key,
           actions[write->action % RAW_ACTIONS], write->site, write->rank, write->start,
           write->past, write->rounds, frames_as_json(&write->stack, frames));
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
        IMPORT(RAW_BLOCK, struct raw_block, import_block);
        IMPORT(RAW_CHUNK, struct raw_chunk, import_chunk);
        IMPORT(RAW_MOMENT, struct raw_moment, import_moment);
        IMPORT(RAW_GROWTH, struct raw_growth, import_growth);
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

static int is_node_file(const struct dirent *entry) {
    return strncmp(entry->d_name, RAW_NODE_FILE, strlen(RAW_NODE_FILE)) == 0;
}

void import_nodes(sqlite3 *database, const char *folder) {
    run = database;
    struct dirent **entries;
    int count = scandir(folder, &entries, is_node_file, versionsort);
    if (count < 0)
        err(EXIT_FAILURE, "cannot read %s", folder);
    for (int i = 0; i < count; i++) {
        char *path = hls_format("%s/%s", folder, entries[i]->d_name);
        import_file(path);
        free(path);
        free(entries[i]);
    }
    free(entries);
}
