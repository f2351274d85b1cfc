// SPDX-License-Identifier: LGPL-3.0-or-later
// symbolize line|backtrace [FILE OFFSET]...: prints where in the source each offset of a program or
// library is. libhls runs it when it has something to report. A file goes by its base name, but
// `line` gives a system header's whole path, which tells the caller to try the next frame.
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

static const Dwfl_Callbacks callbacks = {
    .find_debuginfo = dwfl_standard_find_debuginfo,
    .section_address = dwfl_offline_section_address,
};

struct place {
    Dwarf_Addr address;
    Dwarf_Files *files;
    const char *file;
    int line;
};

static bool is_backtrace;

static void start_frame(void) {
    static int frames;
    if (is_backtrace)
        printf("  #%d ", frames++);
}

static void print_function(const char *symbol) {
    char *readable =
        strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    fputs(readable ?: symbol, stdout);
    free(readable);
}

// Users' sources may lie under /usr too, and a compiler anywhere.
static bool is_system_header(const char *file) {
    return *file == '/' && (strstr(file, "/usr/include/") || strstr(file, "/include/c++/") ||
                            strstr(file, "/lib/gcc/") || strstr(file, "/openmpi/include/"));
}

static void print_line(const struct place *place) {
    bool is_whole = !is_backtrace && is_system_header(place->file);
    printf("%s:%d\n", is_whole ? place->file : basename(place->file), place->line);
}

static unsigned number_of(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, name, &attribute), &number);
    return number;
}

static const char *text_of(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

// Code from a system header, such as a fortified memcpy, goes by its caller's line. The user's own
// is the line that was asked for, or a frame of the backtrace.
static void leave_call(Dwarf_Die *call, struct place *place) {
    const char *caller = dwarf_filesrc(place->files, number_of(call, DW_AT_call_file), NULL, NULL);
    bool is_users = !is_system_header(place->file);
    if (!caller || (is_users && !is_backtrace))
        return;
    if (is_users) {
        start_frame();
        print_function(text_of(call, DW_AT_linkage_name) ?: text_of(call, DW_AT_name) ?: "?");
        fputs(" at ", stdout);
        print_line(place);
    }
    place->file = caller;
    place->line = (int)number_of(call, DW_AT_call_line);
}

// Innermost first. dwarf_getscopes misses nested functions, and calls that -flto has inlined.
static void leave_inlined_calls(Dwarf_Die *parent, struct place *place) {
    Dwarf_Die entry;
    for (int end = dwarf_child(parent, &entry); !end; end = dwarf_siblingof(&entry, &entry)) {
        leave_inlined_calls(&entry, place);
        if (dwarf_tag(&entry) == DW_TAG_inlined_subroutine &&
            dwarf_haspc(&entry, place->address) > 0)
            leave_call(&entry, place);
    }
}

static struct place place_of(Dwfl_Module *module, Dwarf_Addr offset) {
    struct place place = {0};
    Dwfl_Line *row = module ? dwfl_module_getsrc(module, offset) : NULL;
    place.file = row ? dwfl_lineinfo(row, NULL, &place.line, NULL, NULL, NULL) : NULL;
    Dwarf_Addr bias;
    Dwarf_Die *unit = place.file ? dwfl_module_addrdie(module, offset, &bias) : NULL;
    if (unit && dwarf_getsrcfiles(unit, &place.files, NULL) == 0) {
        place.address = offset - bias;
        leave_inlined_calls(unit, &place);
    }
    return place;
}

static void print_place(Dwfl_Module *module, const char *path, Dwarf_Addr offset) {
    GElf_Off inside = offset;
    GElf_Sym entry;
    const char *symbol =
        module ? dwfl_module_addrinfo(module, offset, &inside, &entry, NULL, NULL, NULL) : NULL;
    struct place place = place_of(module, offset);
    start_frame();
    if (symbol && (is_backtrace || !place.file)) {
        print_function(symbol);
        fputs(place.file ? " at " : "+", stdout);
    }
    if (place.file)
        print_line(&place);
    else
        printf("%#" PRIx64 " in %s\n", symbol ? inside : offset,
               *path ? basename(path) : "no file");
}

int main(int argc, char **argv) {
    is_backtrace = argc > 1 && strcmp(argv[1], "backtrace") == 0;
    Dwfl *session = NULL;
    Dwfl_Module *module = NULL;
    for (int i = 2; i + 1 < argc; i += 2) {
        if (!session || strcmp(argv[i], argv[i - 2]) != 0) {
            dwfl_end(session);
            session = dwfl_begin(&callbacks);
            module = dwfl_report_elf(session, argv[i], argv[i], -1, 0, true);
            dwfl_report_end(session, NULL, NULL);
        }
        print_place(module, argv[i], strtoull(argv[i + 1], NULL, 16));
    }
    dwfl_end(session);
    return EXIT_SUCCESS;
}
