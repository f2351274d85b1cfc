// SPDX-License-Identifier: GPL-3.0-or-later
// Reads the entries of gcc-plugin/analysis/format.h. Later steps trust what is checked here.
#include "tools/hlsprof/advise/code.h"

#include "runtime/abi.h"
#include "runtime/job/memory.h"
#include "runtime/job/tree.h"
#include "tools/hlsprof/advise/grow.h"

#include <err.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

// Of values, loops or conditions in one function.
#define LARGEST_COUNT (1 << 22)

// A letter for each number of an entry: a value, a count, a pattern, a scope, or any.
static const char *const forms[UINT8_MAX + 1] = {
    [HLS_ENTRY_GLOBAL] = "as",       [HLS_ENTRY_NAME] = "",
    [HLS_ENTRY_FUNCTION] = "c",      [HLS_ENTRY_ALIAS] = "",
    [HLS_ENTRY_ADDRESS] = "v",       [HLS_ENTRY_LOCAL] = "v",
    [HLS_ENTRY_PARAMETER] = "vc",    [HLS_ENTRY_FIELD] = "vva",
    [HLS_ENTRY_COPY] = "vv",         [HLS_ENTRY_LOAD] = "vv",
    [HLS_ENTRY_STORE] = "vv",        [HLS_ENTRY_RETURN] = "v",
    [HLS_ENTRY_CALL] = "vvcc",       [HLS_ENTRY_ARGUMENT] = "vpacccac",
    [HLS_ENTRY_ACCESS] = "vpaccccc",
};

struct reader {
    struct code *code;
    const char *path;
    struct symbol *variable;
    struct function *function;
    bool is_repeated; // Each file that uses an inline function describes it.
    int call;         // The index of the last one in the function, or -1.
};

static _Noreturn void reject(const struct reader *reader) {
    errx(EXIT_FAILURE, "the analysis in %s is damaged; build it again", reader->path);
}

static int compare_symbols(const void *left, const void *right) {
    return strcmp(((const struct symbol *)left)->text, ((const struct symbol *)right)->text);
}

struct symbol *symbol_named(struct code *code, const char *text) {
    struct symbol *symbol =
        hls_find(&(struct symbol){.text = text}, &code->symbols, compare_symbols);
    if (symbol)
        return symbol;
    symbol = hls_allocate(1, sizeof *symbol);
    *symbol = (struct symbol){.text = text, .scope = -1};
    return hls_insert(symbol, &code->symbols, compare_symbols);
}

const struct code_entry *argument_of(const struct code_entry *call, int64_t position) {
    for (const struct code_entry *next = call + 1; next <= call + call->argument_count; next++)
        if (next->numbers[HLS_ARGUMENT_POSITION] == position)
            return next;
    return NULL;
}

static bool is_valid(char letter, int64_t number) {
    switch (letter) {
    case 'a':
        return true;
    case 's':
        return -1 <= number && number < HLS_SCOPE_COUNT;
    default:
        return 0 <= number && number < (letter == 'p' ? HLS_PATTERNS : LARGEST_COUNT);
    }
}

static struct code_entry parse_entry(const struct reader *reader, char *line, const char **text) {
    struct code_entry entry = {.kind = (unsigned char)*line};
    const char *form = forms[entry.kind];
    if (!form)
        reject(reader);
    char *rest = line + 1;
    for (int i = 0; form[i]; i++) {
        const char *start = rest;
        entry.numbers[i] = strtoll(start, &rest, 10);
        if (rest == start || !is_valid(form[i], entry.numbers[i]))
            reject(reader);
    }
    if (*rest && *rest != '\t')
        reject(reader);
    *text = rest + (*rest == '\t');
    return entry;
}

static void start_function(struct reader *reader, const struct code_entry *entry,
                           const char *text) {
    struct symbol *symbol = *text ? symbol_named(reader->code, text) : &(struct symbol){0};
    reader->call = -1;
    reader->is_repeated = symbol->function;
    if (!reader->is_repeated) {
        symbol->function = hls_allocate(1, sizeof *symbol->function);
        *symbol->function = (struct function){.value_count = 1};
        if (entry->numbers[0])
            *APPEND(reader->code->roots, reader->code->root_count) = symbol->function;
    }
    reader->function = symbol->function;
}

// The arguments of a call are kept right after it, before the entries that compute them.
static void add_to_body(struct reader *reader, struct code_entry entry, const char *text) {
    struct function *function = reader->function;
    for (int i = 0; forms[entry.kind][i] == 'v'; i++)
        function->value_count = MAX(function->value_count, (int)entry.numbers[i] + 1);
    if (entry.kind == HLS_ENTRY_ADDRESS)
        entry.symbol = symbol_named(reader->code, text);
    if (entry.kind == HLS_ENTRY_CALL) {
        entry.frame = text;
        reader->call = function->entry_count;
    }
    struct code_entry *last = APPEND(function->entries, function->entry_count), *slot = last;
    if (entry.kind == HLS_ENTRY_ARGUMENT) {
        if (reader->call < 0)
            reject(reader);
        struct code_entry *call = &function->entries[reader->call];
        slot = call + ++call->argument_count;
        if (slot != last)
            *last = *slot;
    }
    *slot = entry;
}

static void read_line(struct reader *reader, char *line) {
    const char *text;
    struct code_entry entry = parse_entry(reader, line, &text);
    if (entry.kind == HLS_ENTRY_GLOBAL) {
        struct symbol *variable = reader->variable = symbol_named(reader->code, text);
        variable->bytes = MAX(variable->bytes, entry.numbers[0]); // COMMON blocks may differ.
        variable->scope = (int)entry.numbers[1];
    } else if (entry.kind == HLS_ENTRY_NAME) {
        if (!reader->variable || !*text)
            reject(reader);
        if (!reader->variable->name)
            *APPEND(reader->code->variables, reader->code->variable_count) = reader->variable;
        reader->variable->name = text;
    } else if (entry.kind == HLS_ENTRY_FUNCTION) {
        start_function(reader, &entry, text);
    } else if (!reader->function) {
        reject(reader);
    } else if (entry.kind == HLS_ENTRY_ALIAS) {
        symbol_named(reader->code, text)->function = reader->function;
    } else if (!reader->is_repeated) {
        add_to_body(reader, entry, text);
    }
}

// The names stay in the copy that this returns.
static char *read_section(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        err(EXIT_FAILURE, "cannot open %s", path);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    size_t names;
    if (elf_kind(elf) != ELF_K_ELF || elf_getshdrstrndx(elf, &names) != 0)
        errx(EXIT_FAILURE, "%s is not a program or a shared library", path);
    char *text = NULL;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL;
         !text && gelf_getshdr(section = elf_nextscn(elf, section), &header);) {
        const char *name = elf_strptr(elf, names, header.sh_name) ?: "";
        Elf_Data *data = strcmp(name, HLS_ANALYSIS_SECTION) ? NULL : elf_rawdata(section, NULL);
        if (data && data->d_buf)
            text = memcpy(hls_allocate(data->d_size + 1, 1), data->d_buf, data->d_size);
    }
    if (!text)
        errx(EXIT_FAILURE, "%s holds no analysis; compile its sources with 'hlscc --analyze'",
             path);
    elf_end(elf);
    close(file);
    return text;
}

void read_code(struct code *code, const char *path) {
    struct reader reader = {.code = code, .path = path};
    char *rest = read_section(path);
    for (char *line; (line = strsep(&rest, "\n")) && (*line || rest);) {
        size_t length = strlen(HLS_ANALYSIS_HEADER);
        if (strncmp(line, HLS_ANALYSIS_HEADER, length) != 0)
            read_line(&reader, line);
        else if (strtol(line + length, NULL, 10) != HLS_ANALYSIS_VERSION)
            errx(EXIT_FAILURE, "%s was analysed by another version of HLS; build it again", path);
    }
}
