// SPDX-License-Identifier: GPL-3.0-or-later
// Reads ecoHMEM's `name,load_latency,store_latency,size[,allocator]`, as editors and spreadsheets
// save it.
#include "runtime/job/memory.h"
#include "runtime/placement/file.h"
#include "tools/hlsprof/advise/memories.h"

#include <ctype.h>
#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define PADDING " \t\"'"
#define FORM "name,load_latency,store_latency,size[,allocator]"
#define LARGEST_NUMBER 1e18

enum column {
    NAME,
    LOAD,
    STORE,
    SIZE,
    ALLOCATOR,
    SURPLUS,
    COLUMNS
};

enum {
    LARGEST_FILE = 1 << 16
};

struct row {
    const char *path;
    int number;
    const char *fields[COLUMNS]; // Empty where the line has none.
};

__attribute__((format(printf, 2, 3))) static _Noreturn void reject(const struct row *row,
                                                                   const char *format, ...) {
    fprintf(stderr, "hlsprof: %s:%d: ", row->path, row->number);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

static char *strip(char *field) {
    size_t length = strlen(field);
    while (length > 0 && strchr(PADDING, field[length - 1]))
        field[--length] = '\0';
    return field + strspn(field, PADDING);
}

// Returns false if all fields are empty. ecoHMEM's own files end each line with a semicolon.
static bool split(char *line, struct row *row) {
    *strchrnul(line, '#') = '\0';
    line = strip(line);
    if (*line && line[strlen(line) - 1] == ';')
        line[strlen(line) - 1] = '\0';
    const char *separator = strchr(line, ';') ? ";" : strchr(line, ',') ? "," : "\t";
    bool filled = false;
    for (int column = 0; column < COLUMNS; column++) {
        do
            row->fields[column] = line ? strip(strsep(&line, separator)) : "";
        while (column == SURPLUS && line && !*row->fields[column]);
        filled |= *row->fields[column] != '\0';
    }
    return filled;
}

static bool is_header(const struct row *row) {
    if (!isalpha(*row->fields[LOAD]) || !isalpha(*row->fields[STORE]) ||
        !isalpha(*row->fields[SIZE]))
        return false;
    static const char *const words[] = {[LOAD] = "load", [STORE] = "store", [SIZE] = "size"};
    for (int column = NAME; column <= ALLOCATOR; column++)
        for (int word = LOAD; word <= SIZE; word++)
            if (word != column && strcasestr(row->fields[column], words[word]))
                reject(row, "the columns are in another order; use " FORM);
    if (strpbrk(row->fields[SIZE], "([_") && !strcasestr(row->fields[SIZE], "bytes"))
        reject(row, "call the column 'size', and write the unit after each size, as in 16G");
    return true;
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

static double parse_latency(const struct row *row, enum column column) {
    const char *unit;
    double latency = parse_amount(row->fields[column], &unit);
    if (!(latency > 0 && latency < LARGEST_NUMBER) || (*unit && strcasecmp(unit, "ns") != 0))
        reject(row, "the latency '%.40s' is not a positive number like 90 or 1.5",
               row->fields[column]);
    return latency;
}

static int64_t parse_pages(const struct row *row) {
    const char *suffix;
    double amount = parse_amount(row->fields[SIZE], &suffix);
    char *one = hls_format("1 %s%s", suffix, *suffix && strcmp(suffix + 1, "i") == 0 ? "B" : "");
    size_t unit;
    if (!hls_parse_size(one, &unit) || !(amount > 0 && amount * (double)unit < LARGEST_NUMBER))
        reject(row, "the size '%.40s' is not one like 512M, 1.5G or 2TiB", row->fields[SIZE]);
    free(one);
    if (amount * (double)unit < HLS_PAGE_SIZE)
        reject(row, "%.40s bytes are less than a page; add a unit, as in 16G", row->fields[SIZE]);
    return (int64_t)(amount * (double)unit) / HLS_PAGE_SIZE;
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

static void add_memory(const struct row *row, struct memories *memories) {
    if (!*row->fields[NAME] || !*row->fields[SIZE] || *row->fields[SURPLUS])
        reject(row, "write " FORM ", as in high_bw,1,1,16G");
    if (memories->count == MOST_MEMORIES)
        reject(row, "a machine may have %d memories; join the nodes of one kind", MOST_MEMORIES);
    for (int i = 0; i < memories->count; i++)
        if (strcasecmp(memories->list[i].name, row->fields[NAME]) == 0)
            reject(row, "'%.40s' is there twice; give it one line with the sum of the sizes",
                   row->fields[NAME]);
    struct memory *memory = &memories->list[memories->count++];
    *memory = (struct memory){.name = row->fields[NAME], .load_cost = parse_latency(row, LOAD)};
    memory->store_cost = parse_latency(row, STORE);
    memory->pages = parse_pages(row);
    const char *kind = row->fields[*row->fields[ALLOCATOR] ? ALLOCATOR : NAME];
    if (!find_kind(kind, &memory->kind))
        reject(row,
               "'%.40s' is no kind of memory; give default, high_bw, low_lat or large_cap as "
               "the fifth field",
               kind);
}

void read_memories(const char *path, struct memories *memories) {
    static char text[LARGEST_FILE + 1]; // The names stay in it.
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(text, 1, LARGEST_FILE, file) : 0;
    if (!file || ferror(file))
        err(EXIT_FAILURE, "cannot read the memory file %s", path);
    if (!feof(file) || strlen(text) < length)
        errx(EXIT_FAILURE, "%s is not a memory file, which is a few lines of text in UTF-8", path);
    fclose(file);
    *memories = (struct memories){.origin = hls_format("the latencies of %s", path)};
    struct row row = {.path = path};
    char *rest = text + (strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
    const char *line_end = strchr(rest, '\n') ? "\n" : "\r";
    for (char *line; (line = strsep(&rest, line_end));) {
        row.number++;
        *strchrnul(line, '\r') = '\0';
        if (split(line, &row) && !(memories->count == 0 && is_header(&row)))
            add_memory(&row, memories);
    }
    if (memories->count < 2)
        errx(EXIT_FAILURE,
             "%s needs two memories to choose from, such as high_bw,1,1,16G and default,4,4,256G",
             path);
}
