// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/loader/sharing.h"

#include "arch-elf.h"
#include "runtime/job/memory.h"
#include "runtime/loader/dynamic.h"
#include "runtime/loader/loader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The system's, our own, the sanitizers', and thread-safe ones that are costly to clone. A program
// may have a libutil or libcrypto of its own, so such names count only with their maker's versions.
static const struct {
    const char *names;
    const char *version;
} shared_libraries[] = {
    {HLS_DYNAMIC_LINKER ":linux-vdso:libgcc_s:libasan:libtsan:liblsan:libubsan", NULL},
    {"libhls:libhls-preload:libhls-collector:libhwloc", NULL},
    {"libc:libm:libmvec:libpthread:libdl:librt:libutil:libresolv:libanl", "GLIBC_"},
    {"libnuma", "libnuma_"},
    {"libcurl:libcurl-gnutls:libcurl-nss", "CURL_"},
    {"libssl:libcrypto", "OPENSSL_"},
    {"libgnutls", "GNUTLS_"},
};

static const char *chosen_names = ""; // By --share-lib, or by being preloaded.
static const char *users_names = "";
static const struct link_map *allocator_object;
struct link_map **hls_preloaded_tools;

// "libz", "libz.so" and "/usr/lib/libz.so.1" all name libz.so.1.
static bool is_named(const char *name, const char *given, size_t length) {
    const char *slash = memrchr(given, '/', length);
    if (slash)
        return is_named(name, slash + 1, given + length - slash - 1);
    return length > 0 && strncmp(name, given, length) == 0 && strchr(".", name[length]);
}

static bool answers_to(const struct link_map *map, const char *given, size_t length) {
    return is_named(hls_object_name(map), given, length) ||
           is_named(basename(map->l_name), given, length);
}

static bool is_listed(const struct link_map *map, const char *names) {
    for (const char *given = names; *given; given += *given == ':') {
        size_t length = strcspn(given, ":");
        if (answers_to(map, given, length))
            return true;
        given += length;
    }
    return false;
}

// The first definition only repeats the library's name. The dynamic linker has read them all.
static bool defines_version(const struct link_map *map, const char *prefix) {
    const char *strings = hls_dynamic_table(map, DT_STRTAB);
    const Elf64_Verdef *definition = hls_dynamic_table(map, DT_VERDEF);
    while (definition && definition->vd_next) {
        definition = (const void *)((const char *)definition + definition->vd_next);
        const Elf64_Verdaux *name = (const void *)((const char *)definition + definition->vd_aux);
        if (strncmp(strings + name->vda_name, prefix, strlen(prefix)) == 0)
            return true;
    }
    return false;
}

bool hls_is_always_shared(const struct link_map *map) {
    for (size_t i = 0; i < sizeof shared_libraries / sizeof *shared_libraries; i++) {
        const char *version = shared_libraries[i].version;
        if (is_listed(map, shared_libraries[i].names) &&
            (!version || defines_version(map, version)))
            return true;
    }
    return false;
}

bool hls_object_is_shared(const struct link_map *map) {
    return map != hls_program_object() &&
           (hls_is_always_shared(map) || is_listed(map, chosen_names) || map == allocator_object);
}

static bool mentions(const struct link_map *map, const char *text) {
    const char *strings = hls_dynamic_table(map, DT_STRTAB);
    return memmem(strings, hls_dynamic_value(map->l_ld, DT_STRSZ), text, strlen(text));
}

bool hls_uses_mpi(const struct link_map *map) {
    return hls_needs(map, "libmpi.so.40") && (mentions(map, "MPI_") || mentions(map, "mpi_"));
}

static void share(const char *names) {
    chosen_names = hls_format("%s:%s", chosen_names, names);
}

void hls_choose_shared(const char *shared, const char *preloaded, void *allocator) {
    allocator_object = hls_object_at(allocator);
    if (shared) {
        users_names = hls_format("%s", shared);
        share(shared);
    }
    // A preloaded PMPI tool keeps state per rank. Any other is there to wrap the C library.
    char *rest = strdupa(preloaded ?: "");
    hls_preloaded_tools = hls_allocate(strlen(rest) + 1, sizeof(void *));
    int tool_count = 0;
    for (const char *name; (name = strsep(&rest, ": "));) {
        struct link_map *map = *name ? hls_object_named(name) : NULL;
        if (!map || hls_object_is_shared(map))
            continue;
        if (mentions(map, "MPI_") || mentions(map, "pmpi_"))
            hls_preloaded_tools[tool_count++] = map;
        else
            share(hls_object_name(map));
    }
}

void hls_warn_of_unshared_names(void) {
    char *rest = strdupa(users_names);
    for (const char *name; (name = strsep(&rest, ":"));) {
        const struct link_map *map = hls_program_object();
        while (map && !answers_to(map, name, strlen(name)))
            map = map->l_next;
        if (*name && !map)
            fprintf(stderr, "hlsrun: --share-lib %s matched no library of the job\n", name);
    }
}
