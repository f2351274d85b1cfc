// SPDX-License-Identifier: LGPL-3.0-or-later
// dlopen and dlsym for a rank. Handles are those of the originals.
#include "arch-elf.h"
#include "runtime/abi.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/dynamic.h"
#include "runtime/loader/loader.h"
#include "runtime/loader/module.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    KEPT = 1 << 30 // More handles than a rank will ever close.
};

static __thread bool is_lazy __attribute__((tls_model("initial-exec")));

// The dynamic linker takes search paths, $ORIGIN and the meaning of RTLD_NEXT from the object that
// calls it, so that has to be the original.
static void *call_as(void *caller, void *function, const void *first, const void *second,
                     const void *third) {
    const struct hls_module *module =
        hls_module_of_original((char *)caller - hls_distance_from_original(caller)) ?: hls_modules;
    const Elf64_Phdr *code = module->segments;
    while (code->p_type != PT_LOAD || !(code->p_flags & PF_X))
        code++;
    return hls_call_from(first, second, third, function,
                         (char *)module->original->l_addr + code->p_vaddr);
}

// The dynamic linker takes a name that it has seen for the same file, but ranks differ in their
// working directories.
static char *make_absolute(const char *name) {
    if (!name || !strchr(name, '/') || *name == '/' || *name == '$')
        return NULL;
    char *folder = getcwd(NULL, 0);
    char *path = folder ? hls_format("%s/%s", folder, name) : NULL;
    free(folder);
    return path;
}

static void stop_if_rebuilt(const struct hls_module *module) {
    struct stat now;
    if (module->loaded_at_start || stat(module->path, &now) != 0)
        return;
    if (now.st_ino != module->inode || now.st_mtim.tv_sec != module->modified.tv_sec ||
        now.st_mtim.tv_nsec != module->modified.tv_nsec)
        hls_stop(EXIT_FAILURE,
                 "rank %d opened %s, which has changed since it was loaded and cannot be unloaded; "
                 "give each version a name of its own",
                 hls_rank_of(hls_current_index()), module->path);
}

bool hls_is_loading_lazily(void) {
    return hls_loading_for_rank && is_lazy;
}

void *hls_open_library(const char *name, int mode, void *caller) {
    char *path = make_absolute(name);
    hls_loading_for_rank = true;
    is_lazy = !(mode & RTLD_NOW);
    void *handle =
        call_as(caller, dlopen, path ?: name, (void *)(intptr_t)(mode | RTLD_NODELETE), NULL);
    hls_loading_for_rank = false;
    free(path);
    struct hls_module *module = handle && name ? hls_module_for(handle) : NULL;
    if (!module)
        return handle;
    if (mode & RTLD_NOLOAD && module->states[hls_current_index()] == HLS_CLONE_ABSENT)
        return NULL;
    // Another rank may have opened it lazily. The look-up fails, and tells dlerror so.
    bool is_new = module->states[hls_current_index()] == HLS_CLONE_ABSENT;
    for (size_t i = 0; is_new && mode & RTLD_NOW && i < module->unbound_count; i++)
        if (!hls_find_global(module->unbound[i].name, NULL) &&
            !dlsym(handle, module->unbound[i].name))
            return NULL;
    stop_if_rebuilt(module);
    module->is_global |= (mode & RTLD_GLOBAL) != 0;
    module->uses[hls_current_index()].handles |= mode & RTLD_NODELETE ? KEPT : 0;
    hls_image_add(module);
    return handle;
}

void hls_close_library(void *handle) {
    struct hls_module *module = hls_modules;
    while (module && module->original != handle)
        module = module->next;
    if (module)
        hls_image_remove(module);
}

// A library that was reached without its handle stays loaded, since its user has nothing to close.
static void *keep_own(void *original) {
    struct hls_module *module = hls_module_of_original(original);
    void *address = hls_address_in_clone(original, hls_current_index());
    if (module && address && !module->loaded_at_start)
        module->uses[hls_current_index()].handles |= KEPT;
    return address;
}

void *hls_find_global(const char *name, const char *version) {
    int index = hls_current_index();
    for (const struct hls_module *module = hls_modules; module; module = module->next) {
        if (!module->is_global || module->states[index] == HLS_CLONE_ABSENT)
            continue;
        void *address =
            version ? dlvsym(module->original, name, version) : dlsym(module->original, name);
        if (address)
            return keep_own(address);
        dlerror();
    }
    return NULL;
}

static void *find_own(void *handle, const char *name, const char *version, void *caller) {
    void *address = call_as(caller, version ? (void *)dlvsym : dlsym, handle, name, version);
    struct link_map *object = hls_object_at(address);
    if (!object)
        return address;
    if (!hls_module_for(object)) {
        address = hls_replacement_for(name, address);
        dlerror();
    }
    void *own = handle == RTLD_DEFAULT || handle == RTLD_NEXT
                    ? keep_own(address)
                    : hls_address_in_clone(address, hls_current_index());
    // It may be in a library that only other ranks have opened. The last fails, and tells dlerror
    // so.
    return own ?: hls_find_global(name, version) ?: dlvsym(hls_libc_object, name, "of this rank");
}

// An HLS variable's plain name is an empty thread-local symbol, so it lies in no object.
void *hls_find_symbol(void *handle, const char *name, const char *version, void *caller) {
    void *address = find_own(handle, name, version, caller);
    if (!address || hls_object_at((char *)address - hls_distance_from_original(address)))
        return address;
    char descriptor_name[strlen(name) + sizeof HLS_DESCRIPTOR_SUFFIX];
    stpcpy(stpcpy(descriptor_name, name), HLS_DESCRIPTOR_SUFFIX);
    const struct hls_variable *variable = find_own(handle, descriptor_name, NULL, caller);
    dlerror();
    return variable ? variable->address : address;
}
