// SPDX-License-Identifier: LGPL-3.0-or-later
// The inspector of runtime/placement/inspector.h.
#include "runtime/placement/inspector.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

struct file {
    char *path;
    Dwfl_Module *module; // NULL if it cannot be read.
    struct file *next;
};

static Dwfl_Module *module_at(const char *path) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    static struct file *files;
    for (const struct file *file = files; file; file = file->next)
        if (strcmp(file->path, path) == 0)
            return file->module;
    Dwfl *session = dwfl_begin(&callbacks);
    struct file *file = malloc(sizeof *file);
    if (!session || !file)
        exit(EXIT_FAILURE);
    *file = (struct file){strdup(path), dwfl_report_elf(session, path, path, -1, 0, true), files};
    dwfl_report_end(session, NULL, NULL);
    files = file;
    return file->module;
}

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

static void reply_with_line(const char *file, size_t line) {
    struct hls_answer answer = {.number = line};
    add_name(&answer, "%s", file ?: "?");
    reply(&answer);
}

static Dwarf_Word attribute_of(Dwarf_Die *entry, unsigned name) {
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(entry, name, &(Dwarf_Attribute){0}), &value);
    return value;
}

// Replies with the calls that were inlined around `address`, and returns whether it is in `parent`.
// dwarf_getscopes looks neither into Fortran's modules nor into contained procedures.
static bool tell_inlined_calls(Dwarf_Die *parent, Dwarf_Addr address, Dwarf_Files *files) {
    Dwarf_Die entry;
    for (int end = dwarf_child(parent, &entry); !end; end = dwarf_siblingof(&entry, &entry)) {
        int tag = dwarf_tag(&entry);
        bool is_inlined = tag == DW_TAG_inlined_subroutine;
        bool may_hold_functions = tag == DW_TAG_subprogram || tag == DW_TAG_module ||
                                  tag == DW_TAG_namespace || tag == DW_TAG_lexical_block;
        bool is_here = (is_inlined || may_hold_functions) && dwarf_haspc(&entry, address) > 0;
        if (!is_here && !may_hold_functions)
            continue;
        if (!tell_inlined_calls(&entry, address, files) && !is_here)
            continue;
        if (is_inlined)
            reply_with_line(dwarf_filesrc(files, attribute_of(&entry, DW_AT_call_file), NULL, NULL),
                            attribute_of(&entry, DW_AT_call_line));
        return true;
    }
    return false;
}

static void tell_call(Dwfl_Module *module, Dwarf_Addr offset) {
    int line;
    const char *file =
        dwfl_lineinfo(dwfl_module_getsrc(module, offset), NULL, &line, NULL, NULL, NULL);
    if (!file)
        return;
    reply_with_line(file, line);
    Dwarf_Addr bias;
    Dwarf_Die *unit = dwfl_module_addrdie(module, offset, &bias);
    Dwarf_Files *files;
    if (unit && dwarf_getsrcfiles(unit, &files, NULL) == 0)
        tell_inlined_calls(unit, offset - bias, files);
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
    const char *mark = strncmp(symbol, "__", 2) == 0 ? strstr(symbol, "_MOD_") : NULL;
    char *readable =
        strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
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
            strstr(name, ".hls."))
            continue;
        struct hls_answer answer = {
            .number = offset,
            .size = symbol.st_size,
            .is_hls = strcmp(strrchr(name, '.') ?: "", ".hls") == 0,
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

int main(void) {
    struct hls_question question;
    while (recv(STDIN_FILENO, &question, sizeof question, 0) == sizeof question) {
        Dwfl_Module *module = module_at(question.module);
        if (module && question.topic == HLS_ABOUT_CALL)
            tell_call(module, question.offset);
        else if (module && question.topic == HLS_ABOUT_FRAME)
            tell_frame(module, question.offset);
        else if (module)
            tell_variables(module);
        send(STDIN_FILENO, "", 1, 0);
    }
    return EXIT_SUCCESS;
}
