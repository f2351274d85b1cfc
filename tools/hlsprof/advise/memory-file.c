// SPDX-License-Identifier: GPL-3.0-or-later
// Reads ecoHMEM's `name,load_latency,store_latency,size[,allocator]`. A header may put the columns
// in another order, and among others.
#include "runtime/job/memory.h"
#include "runtime/placement/file.h"
#include "tools/hlsprof/advise/memories.h"
#include "tools/hlsprof/advise/sheet.h"

#include <ctype.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#define FORM "name,load_latency,store_latency,size[,allocator]"
#define LARGEST_NUMBER 1e18

enum column {
    NAME,
    LOAD,
    STORE,
    SIZE,
    ALLOCATOR,
    COLUMNS
};

enum {
    ABSENT = -1,
    MOST_WORDS = 4,
    NUMBERS_IN_ROW = 3
};

// What a column's title may hold, with the best first.
static const char *const title_words[COLUMNS][MOST_WORDS] = {
    [NAME] = {"name", "memory", "tier", "type"},   [LOAD] = {"load_latency", "load", "read"},
    [STORE] = {"store_latency", "store", "write"}, [SIZE] = {"size", "capacity"},
    [ALLOCATOR] = {"allocator", "kind"},
};

struct layout {
    int positions[COLUMNS];
    const char *size_title;
};

static int count_numbers(const struct row *row) {
    int count = 0;
    for (int i = 0; i < row->count; i++)
        count += isdigit((unsigned char)row->fields[i][strspn(row->fields[i], "+-.")]) != 0;
    return count;
}

// 0 if the title is not that column's, and more the better it fits.
static int fit_of(const char *title, enum column column) {
    if (strcasestr(title, "bandwidth") || strcasestr(title, "bw") || strcasestr(title, "/s"))
        return 0;
    for (int i = 0; i < MOST_WORDS && title_words[column][i]; i++) {
        const char *word = title_words[column][i], *found = strcasestr(title, word);
        if (found)
            return 4 * (MOST_WORDS - i) + 2 * (strcasestr(title, "lat") != NULL) +
                   (found == title) + (strcasecmp(title, word) == 0);
    }
    return 0;
}

static bool is_taken(const struct layout *layout, int position) {
    for (int column = 0; column < COLUMNS; column++)
        if (layout->positions[column] == position)
            return true;
    return false;
}

// Of the titles that no other column has, the one that fits best. `rival` gets another that fits as
// well.
static int find_title(const struct row *header, const struct layout *layout, enum column column,
                      int *rival) {
    int best = ABSENT, best_fit = 0;
    *rival = ABSENT;
    for (int i = 0; i < header->count; i++) {
        int fit = is_taken(layout, i) ? 0 : fit_of(header->fields[i], column);
        if (fit > best_fit) {
            best = i;
            best_fit = fit;
            *rival = ABSENT;
        } else if (fit == best_fit && fit > 0) {
            *rival = i;
        }
    }
    return best;
}

// A title may have some of the words too, but not in several fields.
static bool is_header(const struct row *row) {
    int count = 0;
    for (int i = 0; i < row->count; i++)
        count += fit_of(row->fields[i], LOAD) || fit_of(row->fields[i], STORE) ||
                 fit_of(row->fields[i], SIZE);
    return count > 1 || (count == 1 && row->count > SIZE);
}

// A column whose title is not understood keeps its usual place, if the others do.
static struct layout read_header(const struct row *header) {
    struct layout layout = {.positions = {ABSENT, ABSENT, ABSENT, ABSENT, ABSENT}};
    bool is_in_order = true;
    for (int column = ALLOCATOR; column >= NAME; column--) {
        int rival, position = find_title(header, &layout, column, &rival);
        if (rival != ABSENT)
            reject(header, "both '%.40s' and '%.40s' could be the column '%s'; rename one",
                   header->fields[position], header->fields[rival], *title_words[column]);
        layout.positions[column] = position;
        is_in_order &= position == ABSENT || position == column;
    }
    if (layout.positions[NAME] == ABSENT && !is_in_order)
        layout.positions[NAME] = is_taken(&layout, 0) ? layout.positions[ALLOCATOR] : 0;
    for (int column = NAME; column < ALLOCATOR; column++) {
        if (layout.positions[column] == ABSENT && !is_in_order)
            reject(header, "no column is called '%s'; the header needs " FORM,
                   *title_words[column]);
        if (layout.positions[column] == ABSENT)
            layout.positions[column] = column;
    }
    if (layout.positions[ALLOCATOR] == ABSENT && header->count <= ALLOCATOR)
        layout.positions[ALLOCATOR] = ALLOCATOR;
    layout.size_title = field_at(header, layout.positions[SIZE]);
    return layout;
}

// Takes a decimal comma too, but not before three digits, where it might mark thousands.
static double parse_amount(const char *field, const char **unit) {
    char *text = hls_format("%s", field), *comma = strchr(text, ','), *end;
    if (comma && strspn(comma + 1, "0123456789") != 3)
        *comma = '.';
    double amount = strtod(text, &end);
    *unit = field + (end - text) + strspn(end, " ");
    free(text);
    return amount;
}

static double parse_latency(const struct row *row, int position) {
    const char *unit, *field = field_at(row, position);
    double latency = parse_amount(field, &unit);
    if (!(latency > 0 && latency < LARGEST_NUMBER) || (*unit && strcasecmp(unit, "ns") != 0))
        reject(row, "the latency '%.40s' is not a positive number like 90 or 1.5", field);
    return latency;
}

// Returns 0 for what is no unit.
static size_t parse_unit(const char *text) {
    char *one = hls_format("1 %s%s", text, *text && strcmp(text + 1, "i") == 0 ? "B" : "");
    size_t unit;
    bool is_known = hls_parse_size(one, &unit);
    free(one);
    return is_known ? unit : 0;
}

// As in "size_gb", "Size (GiB)" or "capacity in bytes".
static size_t unit_in_title(const struct row *row, const char *title) {
    const char *end = strchr(title, '\0');
    while (end > title && !isalpha((unsigned char)end[-1]))
        end--;
    const char *start = end;
    while (start > title && isalpha((unsigned char)start[-1]))
        start--;
    char *word = hls_format("%.*s", (int)(end - start), start);
    bool has_none = start == title || fit_of(word, SIZE) || strcasecmp(word, "bytes") == 0;
    size_t unit = has_none ? 1 : parse_unit(word);
    free(word);
    if (!unit)
        reject(row, "the unit of '%.40s' is not clear; write one after each size, as in 16G",
               title);
    return unit;
}

static int64_t parse_pages(const struct row *row, const struct layout *layout) {
    const char *suffix, *field = field_at(row, layout->positions[SIZE]);
    double bytes = parse_amount(field, &suffix);
    bytes *= (double)(*suffix ? parse_unit(suffix) : unit_in_title(row, layout->size_title));
    if (!(bytes > 0 && bytes < LARGEST_NUMBER))
        reject(row, "the size '%.40s' is not one like 512M, 1.5G or 2TiB", field);
    if (bytes < HLS_PAGE_SIZE)
        reject(row, "%.40s bytes are less than a page; add a unit, as in 16G", field);
    return (int64_t)bytes / HLS_PAGE_SIZE;
}

static bool find_kind(const char *name, enum hls_kind *found) {
    static const struct {
        const char *name;
        enum hls_kind kind;
    } technologies[] = {
        {"dram", HLS_KIND_DEFAULT},     {"ddr", HLS_KIND_DEFAULT},   {"hbm", HLS_KIND_HIGH_BW},
        {"mcdram", HLS_KIND_HIGH_BW},   {"nvm", HLS_KIND_LARGE_CAP}, {"pmem", HLS_KIND_LARGE_CAP},
        {"optane", HLS_KIND_LARGE_CAP}, {"cxl", HLS_KIND_LARGE_CAP},
    };
    hls_kind_t kind;
    bool is_known = hls_parse_kind(name, &kind);
    for (size_t i = 0; !is_known && i < sizeof technologies / sizeof *technologies; i++) {
        is_known = strncasecmp(name, technologies[i].name, strlen(technologies[i].name)) == 0;
        kind = technologies[i].kind;
    }
    *found = kind;
    return is_known;
}

static void add_memory(const struct row *row, const struct layout *layout,
                       struct memories *memories) {
    const int *positions = layout->positions;
    const char *name = field_at(row, positions[NAME]);
    if (!*name || !*field_at(row, positions[SIZE]))
        reject(row, "write " FORM ", as in high_bw,1,1,16G");
    if (memories->count == MOST_MEMORIES)
        reject(row, "a machine may have %d memories; join the nodes of one kind", MOST_MEMORIES);
    for (int i = 0; i < memories->count; i++)
        if (strcasecmp(memories->list[i].name, name) == 0)
            reject(row, "'%.40s' is there twice; give it one line with the sum of the sizes", name);
    struct memory *memory = &memories->list[memories->count++];
    *memory = (struct memory){.name = name, .load_cost = parse_latency(row, positions[LOAD])};
    memory->store_cost = parse_latency(row, positions[STORE]);
    memory->pages = parse_pages(row, layout);
    const char *kind = field_at(row, positions[ALLOCATOR]);
    if (!find_kind(*kind ? kind : name, &memory->kind))
        reject(row,
               "'%.40s' is no kind of memory; give default, high_bw, low_lat or large_cap as "
               "the allocator, in the fifth field or a column of that name",
               *kind ? kind : name);
}

// Beside a decimal comma, the point of 1.200 marks thousands.
static void refuse_mixed_marks(const struct row *row, const struct row *end,
                               const struct layout *layout) {
    const struct row *with_point = NULL;
    bool has_comma = false;
    for (; row < end; row++) {
        for (int column = LOAD; column <= SIZE; column++) {
            const char *field = field_at(row, layout->positions[column]),
                       *point = strchr(field, '.');
            has_comma |= strchr(field, ',') != NULL;
            if (point && strspn(point + 1, "0123456789") == 3)
                with_point = row;
        }
    }
    if (has_comma && with_point)
        reject(with_point, "a point may mark thousands here; write the numbers without it");
}

// Returns the first row of a memory. Titles stand before it, and only under a header can a line
// with a number be told from a memory that has a mistake.
static const struct row *read_top(struct sheet sheet, struct layout *layout) {
    const struct row *end = sheet.rows + sheet.count, *header = NULL, *row = sheet.rows;
    for (; row < end && count_numbers(row) < NUMBERS_IN_ROW; row++)
        if (is_header(row))
            header = row;
    if (header) {
        *layout = read_header(header);
        return header + 1;
    }
    for (row = sheet.rows; row < end && (count_numbers(row) == 0 || row->count == 1);)
        row++;
    return row;
}

void read_memories(const char *path, struct memories *memories) {
    struct sheet sheet = read_sheet(path, "memory file");
    struct layout layout = {{NAME, LOAD, STORE, SIZE, ALLOCATOR}, .size_title = ""};
    *memories = (struct memories){.origin = hls_format("the latencies of %s", path)};
    const struct row *first = read_top(sheet, &layout), *end = sheet.rows + sheet.count;
    refuse_mixed_marks(first, end, &layout);
    for (const struct row *row = first; row < end; row++)
        add_memory(row, &layout, memories);
    if (memories->count < 2)
        errx(EXIT_FAILURE,
             "%s needs two memories to choose from, such as high_bw,1,1,16G and default,4,4,256G",
             path);
}
