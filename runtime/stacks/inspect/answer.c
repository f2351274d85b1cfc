// SPDX-License-Identifier: LGPL-3.0-or-later
// Answers the questions of runtime/stacks/inspector.h.
#include "runtime/abi.h"
#include "runtime/stacks/inspect/inspect.h"

#include <dwarf.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static char *end_of_names(struct hls_answer *answer) {
    char *end = answer->names;
    while (*end)
        end += strlen(end) + 1;
    return end;
}

// One that does not fit is left out.
__attribute__((format(printf, 2, 3))) static void add_name(struct hls_answer *answer,
                                                           const char *format, ...) {
    char *end = end_of_names(answer);
    size_t room = answer->names + sizeof answer->names - 1 - end;
    va_list arguments;
    va_start(arguments, format);
    if ((size_t)vsnprintf(end, room, format, arguments) >= room)
        memset(end, 0, room);
    va_end(arguments);
}

static void reply(struct hls_answer *answer) {
    send(STDIN_FILENO, answer, end_of_names(answer) + 1 - (char *)answer, 0);
}

static void tell_line(const struct source_line *line, void *unused) {
    (void)unused;
    if (!line->file)
        return;
    struct hls_answer answer = {.number = line->number};
    add_name(&answer, "%s", line->file);
    reply(&answer);
}

// Returns whether the caller's register is still in place, which gives an `offset` of 0, or saved
// at an offset from the caller's stack pointer.
static bool find_register(Dwarf_Frame *frame, int number, int *offset) {
    Dwarf_Op room[3], *steps;
    size_t count;
    if (dwarf_frame_register(frame, number, room, &steps, &count) != 0)
        return false;
    bool is_saved =
        count == 2 && steps[0].atom == DW_OP_call_frame_cfa && steps[1].atom == DW_OP_plus_uconst;
    *offset = is_saved ? (int)steps[1].number : 0;
    return is_saved || (count == 0 && !steps);
}

static void tell_frame(Dwfl_Module *module, Dwarf_Addr offset) {
    Dwarf_Addr bias;
    Dwarf_CFI *table = dwfl_module_eh_cfi(module, &bias);
    Dwarf_Frame *frame;
    if (!table || dwarf_cfi_addrframe(table, offset - bias, &frame) != 0)
        return;
    struct hls_answer answer = {0};
    Dwarf_Op *top;
    size_t count;
    int return_address;
    if (dwarf_frame_cfa(frame, &top, &count) == 0 && count == 1 && top->atom == DW_OP_bregx &&
        (top->number == HLS_FRAME_POINTER || top->number == HLS_STACK_POINTER) &&
        top->number2 <= INT_MAX &&
        find_register(frame, HLS_FRAME_POINTER, &answer.shape.saved_frame_pointer) &&
        find_register(frame, dwarf_frame_info(frame, NULL, NULL, NULL), &return_address) &&
        return_address == HLS_RETURN_SLOT) {
        answer.shape.uses_frame_pointer = top->number == HLS_FRAME_POINTER;
        answer.shape.size = (int)top->number2;
        reply(&answer);
    }
    free(frame);
}

// The source has no "[abi:cxx11]", which follows what is or returns a std::string.
static void remove_abi_tags(char *name) {
    for (char *end; (name = strstr(name, "[abi:")) && (end = strchr(name, ']'));)
        memmove(name, end + 1, strlen(end + 1) + 1);
}

// The names that its language gives a symbol, such as "mesh::cells" and "cells" for both
// _ZN4mesh5cellsE and __mesh_MOD_cells, or "/mesh/" and "mesh" for the COMMON block mesh_.
static void add_source_names(struct hls_answer *answer, const char *symbol) {
    int length = (int)strlen(symbol);
    const char *mark = find_module_mark(symbol);
    char *readable = demangle_cxx(symbol);
    if (readable) {
        remove_abi_tags(readable);
        add_name(answer, "%s", readable);
        for (const char *rest = readable; (rest = strstr(rest, "::")); rest += 2)
            add_name(answer, "%s", rest + 2);
        free(readable);
    } else if (mark) {
        answer->is_fortran = true;
        add_name(answer, "%.*s::%s", (int)(mark - symbol) - 2, symbol + 2, mark + strlen("_MOD_"));
        add_name(answer, "%s", mark + strlen("_MOD_"));
    } else if (length > 1 && symbol[length - 1] == '_') {
        answer->is_fortran = true;
        add_name(answer, "/%.*s/", length - 1, symbol);
        add_name(answer, "%.*s", length - 1, symbol);
    }
}

// Its suffix is .f, .F90, .for or the like.
static bool is_fortran_source(const char *file) {
    return strncasecmp(strrchr(file, '.') ?: "", ".f", strlen(".f")) == 0;
}

static void tell_variables(Dwfl_Module *module) {
    bool is_in_fortran = false; // The local symbols of a source file follow its name.
    for (int i = 1, count = dwfl_module_getsymtab(module); i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr offset;
        GElf_Word section;
        Elf *file;
        GElf_Shdr header;
        const char *name =
            dwfl_module_getsym_info(module, i, &symbol, &offset, &section, &file, NULL);
        if (name && GELF_ST_TYPE(symbol.st_info) == STT_FILE)
            is_in_fortran = is_fortran_source(name);
        if (!name || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_size == 0 ||
            !gelf_getshdr(elf_getscn(file, section), &header) || !(header.sh_flags & SHF_WRITE) ||
            strstr(name, HLS_DESCRIPTOR_SUFFIX "."))
            continue;
        struct hls_answer answer = {
            .number = offset,
            .size = symbol.st_size,
            .is_hls = strcmp(strrchr(name, '.') ?: "", HLS_DESCRIPTOR_SUFFIX) == 0,
            .is_in_file = header.sh_type != SHT_NOBITS,
            .is_fortran = is_in_fortran && GELF_ST_BIND(symbol.st_info) == STB_LOCAL,
        };
        add_name(&answer, "%s", name);
        // GCC numbers the static variables of functions, as in "table.0".
        char *plain = strndup(name, strcspn(name, ".@"));
        add_name(&answer, "%s", plain ?: "");
        add_source_names(&answer, plain ?: "");
        free(plain);
        reply(&answer);
    }
}

void answer_question(Dwfl_Module *module, const struct hls_question *question) {
    if (module && question->topic == HLS_ABOUT_CALL)
        visit_lines(module, question->offset, tell_line, NULL);
    else if (module && question->topic == HLS_ABOUT_FRAME)
        tell_frame(module, question->offset);
    else if (module)
        tell_variables(module);
    send(STDIN_FILENO, "", 1, 0);
}
