// SPDX-License-Identifier: LGPL-3.0-or-later
// What memcpy, a Fortran READ or std::vector writes is the doing of their caller. A library shows
// by its name. A template is compiled into the program, and shows only by its source file.
#include "runtime/check/blame.h"

#include "runtime/job/memory.h"
#include "runtime/loader/loader.h"
#include "runtime/loader/place.h"
#include "runtime/loader/source.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <unwind.h>

struct known_line {
    uintptr_t original; // The same in every rank's copy.
    const char *text;
    struct known_line *next;
};

struct search {
    const void *first; // The address at which the frames that matter begin.
    bool (*is_passed_over)(const void *code);
    const void *found;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct known_line *known_lines;

// Looking one up runs a program, so it is done once.
static const char *line_of(const void *code) {
    uintptr_t original = (uintptr_t)code - hls_distance_from_original(code);
    pthread_mutex_lock(&lock);
    struct known_line *line = known_lines;
    while (line && line->original != original)
        line = line->next;
    if (!line) {
        line = hls_allocate(1, sizeof *line);
        *line = (struct known_line){original, hls_source_line(code), known_lines};
        known_lines = line;
    }
    pthread_mutex_unlock(&lock);
    return line->text;
}

static bool is_in_any(const void *code, const char *const *prefixes) {
    struct hls_place place;
    if (!hls_place_of(code, &place)) {
        struct dl_find_object object;
        bool found = _dl_find_object((void *)code, &object) == 0;
        place.module = found ? object.dlfo_link_map->l_name : "";
    }
    while (*prefixes && strncmp(basename(place.module), *prefixes, strlen(*prefixes)) != 0)
        prefixes++;
    return *prefixes;
}

static bool is_in_system_library(const void *code) {
    static const char *const libraries[] = {
        "libc.",   "libm.",   "libstdc++.", "libgfortran.", "libhls-rank.",
        "libasan", "libtsan", "linux-vdso", NULL,
    };
    return is_in_any(code, libraries);
}

// Only a system header goes by its whole path.
static bool is_system_code(const void *code) {
    return is_in_system_library(code) || *line_of(code) == '/';
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *context) {
    struct search *search = context;
    int is_exact;
    const char *address = (char *)_Unwind_GetIPInfo(frame, &is_exact);
    if (search->first && address != search->first)
        return _URC_NO_REASON;
    search->first = NULL;
    if (!address)
        return _URC_END_OF_STACK;
    if (search->is_passed_over(address - !is_exact))
        return _URC_NO_REASON;
    search->found = address - !is_exact;
    return _URC_END_OF_STACK;
}

// Falls back on `code` itself.
static const void *first_frame_outside(bool (*is_passed_over)(const void *), const void *code) {
    struct search search = {code, is_passed_over, code};
    _Unwind_Backtrace(visit_frame, &search);
    return search.found;
}

bool is_runtimes_doing(const void *code) {
    static const char *const libraries[] = {"libhls.", "libhls-", "libmpi.", "libmpi_", NULL};
    return is_in_any(first_frame_outside(is_in_system_library, code), libraries);
}

const char *line_to_blame(const void *code) {
    return line_of(first_frame_outside(is_system_code, code));
}
