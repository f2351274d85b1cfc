// SPDX-License-Identifier: LGPL-3.0-or-later
// What memcpy, a Fortran READ or std::vector writes is the doing of their caller. A library shows
// by its name. A template is compiled into the program, and shows only by its source file.
#include "runtime/check/blame.h"

#include "runtime/glibc/glibc.h"
#include "runtime/job/ranks.h"
#include "runtime/loader/source.h"

#include <string.h>
#include <unwind.h>

struct search {
    const void *first; // The address at which the frames that matter begin.
    bool (*is_passed_over)(const void *code);
    const void *found;
};

static bool is_in_any(const void *code, const char *const *prefixes) {
    struct hls_location location;
    if (!hls_location_of(code, &location)) {
        struct dl_find_object object;
        location.module = hls_find_object(code, &object) ? object.dlfo_link_map->l_name : "";
    }
    while (*prefixes && strncmp(basename(location.module), *prefixes, strlen(*prefixes)) != 0)
        prefixes++;
    return *prefixes;
}

static bool is_in_system_library(const void *code) {
    static const char *const libraries[] = {
        "libc.",        "libpthread.", "libm.",   "libstdc++.", "libgfortran.",
        "libhls-rank.", "libasan",     "libtsan", "linux-vdso", NULL,
    };
    return is_in_any(code, libraries);
}

static bool is_system_code(const void *code) {
    return is_in_system_library(code) || hls_is_in_system_header(code);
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
    return hls_source_line(first_frame_outside(is_system_code, code));
}
