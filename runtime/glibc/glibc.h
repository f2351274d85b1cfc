// SPDX-License-Identifier: LGPL-3.0-or-later
// All that differs between the releases of glibc. What the older ones lack is defined here, under
// the names and with the layouts of the newer.
#pragma once

#include "runtime/export.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#if !__GLIBC_PREREQ(2, 28)
#error "HLS needs glibc 2.28 or later"
#endif

#if !__GLIBC_PREREQ(2, 30)
#define gettid() ((pid_t)syscall(SYS_gettid))
#define tgkill(process, thread, number) syscall(SYS_tgkill, process, thread, number)
#endif

#ifndef CLOSE_RANGE_UNSHARE
#define CLOSE_RANGE_UNSHARE (1U << 1)
#endif

#ifndef SYS_close_range
#define SYS_close_range 436 // On every architecture.
#endif

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

// Takes a stream off the list that exit and fflush(NULL) go through. All releases export it, but no
// header declares it.
void _IO_un_link(FILE *stream);

#ifndef DT_RELR
#define DT_RELRSZ 35
#define DT_RELR 36
#endif

// Vendors add these to older releases, so the version does not tell.
#ifndef DLFO_STRUCT_HAS_EH_DBASE
struct dl_find_object {
    unsigned long long dlfo_flags;
    void *dlfo_map_start;
    void *dlfo_map_end;
    struct link_map *dlfo_link_map;
    void *dlfo_eh_frame;
    unsigned long long reserved[7];
};
#endif

// Debuggers read a list of these, which glibc declares as r_debug_extended from 2.35 on.
struct hls_namespace {
    struct r_debug base;
    struct hls_namespace *next;
};

// Whether the dynamic linker's own first entry has room for `next`.
#define HLS_GLIBC_LISTS_NAMESPACES __GLIBC_PREREQ(2, 35)

// Before 2.35, glibc crashes as it tells auditors of a new namespace's first object. This is its
// own flag for loading without that call.
#define HLS_NEW_NAMESPACE_MODE (__GLIBC_PREREQ(2, 35) ? 0 : 0x08000000)

// Finds the object that holds `address`, which is in no rank's clone, and returns whether there is
// one. Of the result, only the range and the link map are valid. The dynamic linker's own range may
// have a gap that holds other objects.
bool hls_find_object(const void *address, struct dl_find_object *found);

// The same for those who need only the link map, or NULL.
static inline struct link_map *hls_object_at(const void *address) {
    struct dl_find_object found;
    return hls_find_object(address, &found) ? found.dlfo_link_map : NULL;
}

// Returns how many program headers the object has.
int hls_segments_of(const struct link_map *object, const Elf64_Phdr **segments);
