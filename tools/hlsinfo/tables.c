// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/storage/budget.h"
#include "tools/hlsinfo/hlsinfo.h"

#include <hwloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_COLUMNS 24

// A table is an array of rows, each an array of strings. Takes the reference to it.
static void print_table(json_t *table) {
    size_t widths[MOST_COLUMNS] = {0}, line, column;
    json_t *row, *cell;
    json_array_foreach(table, line, row) {
        json_array_foreach(row, column, cell) {
            if (json_string_length(cell) > widths[column])
                widths[column] = json_string_length(cell);
        }
    }
    json_array_foreach(table, line, row) {
        json_array_foreach(row, column, cell) {
            bool last = column + 1 == json_array_size(row);
            printf("  %-*s", last ? 0 : (int)widths[column], json_string_value(cell));
        }
        putchar('\n');
    }
    json_decref(table);
}

static long long number_in(json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static const char *string_in(json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static json_t *number_cell(json_t *object, const char *key) {
    return json_sprintf("%lld", number_in(object, key));
}

static json_t *size_cell(json_t *object, const char *key) {
    long long bytes = number_in(object, key);
    return json_string(bytes ? hls_size_text(bytes).text : "-");
}

// Such as "0-3,8".
static json_t *ranges_cell(json_t *numbers) {
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    for (size_t i = 0; i < json_array_size(numbers); i++)
        hwloc_bitmap_set(set, json_integer_value(json_array_get(numbers, i)));
    char *text;
    hwloc_bitmap_list_asprintf(&text, set);
    json_t *cell = json_string(*text ? text : "-");
    free(text);
    hwloc_bitmap_free(set);
    return cell;
}

static json_t *figure_cell(json_t *figure, const char *unit) {
    if (json_is_null(figure))
        return json_string("-");
    return json_sprintf("%lld %s (%s)", number_in(figure, "value"), unit,
                        string_in(figure, "source"));
}

static json_t *kinds_cell(json_t *memory) {
    char text[64] = "";
    json_t *kind;
    size_t position;
    json_array_foreach(json_object_get(memory, "kinds"), position, kind) {
        bool chosen = json_equal(kind, json_object_get(memory, "user_kind"));
        size_t length = strlen(text);
        snprintf(text + length, sizeof text - length, "%s%s%s", position ? ", " : "",
                 json_string_value(kind), chosen ? " (user)" : "");
    }
    return json_string(*text ? text : "-");
}

static void print_scopes(json_t *machine) {
    printf("Scopes, with %lld ranks on %lld cores\n", number_in(machine, "rank_count"),
           number_in(machine, "cores"));
    json_t *table = json_pack("[[ssss]]", "scope", "instances", "ranks in each", "cache"), *scope;
    size_t position;
    json_array_foreach(json_object_get(machine, "scopes"), position, scope) {
        long long fewest = number_in(scope, "fewest_ranks"), most = number_in(scope, "most_ranks");
        json_t *ranks =
            fewest == most ? json_sprintf("%lld", most) : json_sprintf("%lld-%lld", fewest, most);
        json_array_append_new(table, json_pack("[sooo]", string_in(scope, "scope"),
                                               number_cell(scope, "instances"), ranks,
                                               size_cell(scope, "cache_bytes")));
    }
    print_table(table);
}

static void print_memories(json_t *machine) {
    puts("\nMemory nodes");
    json_t *table = json_pack("[[sssssss]]", "node", "processors", "type", "kinds", "size",
                              "bandwidth", "latency");
    json_t *memory, *memories;
    size_t position;
    json_array_foreach(json_object_get(machine, "nodes"), position, memory) {
        json_array_append_new(table,
                              json_pack("[oosoooo]", number_cell(memory, "node"),
                                        ranges_cell(json_object_get(memory, "processors")),
                                        string_in(memory, "subtype") ?: "-", kinds_cell(memory),
                                        size_cell(memory, "bytes"),
                                        figure_cell(json_object_get(memory, "bandwidth"), "MiB/s"),
                                        figure_cell(json_object_get(memory, "latency"), "ns")));
    }
    print_table(table);
    const char *kind;
    json_object_foreach(json_object_get(machine, "kinds"), kind, memories) {
        if (json_array_size(memories) == 0)
            printf("  No node is %s.\n", kind);
    }
}

// Adds a cell for each member of `object`, and with the first row its heading.
static void add_columns(json_t *table, json_t *row, json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (json_array_size(table) == 1)
            json_array_append_new(json_array_get(table, 0), json_string(key));
        json_array_append_new(row,
                              json_is_array(value) ? ranges_cell(value) : number_cell(object, key));
    }
}

static void print_measurements(json_t *machine) {
    json_t *table = json_pack("[[s]]", "node"), *memory;
    size_t position;
    bool unknown = false;
    json_array_foreach(json_object_get(machine, "nodes"), position, memory) {
        unknown |= json_is_null(json_object_get(memory, "bandwidth"));
        if (json_is_null(json_object_get(memory, "measured")))
            continue;
        json_t *row = json_pack("[o]", number_cell(memory, "node"));
        add_columns(table, row, json_object_get(memory, "measured"));
        json_array_append_new(table, row);
    }
    if (json_array_size(table) > 1) {
        puts("\nMeasured, in MiB/s; latency in ns");
        print_table(table);
    } else {
        json_decref(table);
    }
    if (unknown)
        puts("  Where the firmware gives no figures, 'hlsinfo --measure' finds them.");
}

static void print_ranks(json_t *ranks) {
    puts("\nRanks, with their instance of each scope and their nodes of each kind");
    json_t *table = json_pack("[[ss]]", "rank", "processors"), *rank;
    size_t position;
    json_array_foreach(ranks, position, rank) {
        json_t *row = json_pack("[oo]", number_cell(rank, "rank"),
                                ranges_cell(json_object_get(rank, "processors")));
        add_columns(table, row, json_object_get(rank, "instances"));
        add_columns(table, row, json_object_get(rank, "kinds"));
        json_array_append_new(table, row);
    }
    print_table(table);
}

void print_tables(json_t *machine) {
    print_scopes(machine);
    print_memories(machine);
    print_measurements(machine);
    if (json_object_get(machine, "ranks"))
        print_ranks(json_object_get(machine, "ranks"));
}
