// SPDX-License-Identifier: GPL-3.0-or-later
// The readers of hlsrun, from finding the program to making a rank's clone of a library.
#include "runtime/descriptors/descriptors.h"
#include "runtime/glibc/glibc.h"
#include "runtime/launcher/launcher.h"
#include "runtime/libc/state.h"
#include "runtime/loader/module.h"
#include "tests/fuzz/readers.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// The first of two ranks, before MPI_Init.
struct rank rank;
const struct hls_job *hls_job = &(struct hls_job){.size = 2, .node_size = 2};

enum hls_phase hls_phase_of(int index __attribute__((unused))) {
    return HLS_PHASE_BEFORE_MPI;
}

const char *search_path(const char *name, char room[PATH_MAX] __attribute__((unused))) {
    return name;
}

int hls_make_common(int descriptor) {
    return descriptor;
}

void *hls_trap_for(const char *name __attribute__((unused)), void *function) {
    return function;
}

// AddressSanitizer knows the bounds of a heap block, but not those of a mapping.
void *__wrap_mmap(void *address, size_t size, int protection, int flags, int descriptor,
                  off_t offset) {
    extern typeof(mmap) __real_mmap;
    if (flags != MAP_SHARED)
        return __real_mmap(address, size, protection, flags, descriptor, offset);
    void *clone = size ? malloc(size) : NULL;
    if (clone && pread(descriptor, clone, size, offset) == (ssize_t)size)
        return clone;
    free(clone);
    return MAP_FAILED;
}

int __wrap_munmap(void *clone, size_t size __attribute__((unused))) {
    free(clone);
    return 0;
}

static void read_to_launch(const char *path) {
    free(find_program(path).path);
}

static void read_to_debug(const char *path) {
    struct stat status;
    stat(path, &status);
    free(hls_make_debug_file(&(struct hls_module){.path = path, .inode = status.st_ino}));
}

// The dynamic linker reserves room by the first and last segment, and maps them all unchecked.
static bool overwrote_neighbours(void *library) {
    struct link_map *map;
    const Elf64_Phdr *segments;
    struct dl_find_object room;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) != 0 || !hls_find_object(map->l_ld, &room))
        return true;
    int count = hls_segments_of(map, &segments);
    for (int i = 0; i < count; i++) {
        uintptr_t start = map->l_addr + segments[i].p_vaddr;
        if (segments[i].p_type == PT_LOAD &&
            (start < (uintptr_t)room.dlfo_map_start || start > (uintptr_t)room.dlfo_map_end ||
             segments[i].p_memsz > (uintptr_t)room.dlfo_map_end - start))
            return true;
    }
    return false;
}

// The dynamic linker itself crashes on many damaged files, and those never reach the loader.
static bool system_loads(const char *path) {
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        for (int number = 1; number < SIGRTMIN; number++)
            signal(number, SIG_DFL);
        alarm(1);
        void *library = dlopen(path, RTLD_NOW);
        // Some it loads over the C library's own data, which an error message then needs.
        _exit(!library || overwrote_neighbours(library) || dlsym(RTLD_DEFAULT, "absent") ||
              !dlerror());
    }
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void read_to_clone(const char *path) {
    if (!system_loads(path))
        return;
    const struct hls_module *module = hls_module_for(dlopen(path, RTLD_NOW));
    if (!module)
        return;
    int file = hls_open_module(module);
    hls_map_clone(module, 1, file);
    close(file);
    hls_relocate_clone(module, 1);
    hls_import_variables(module, 1);
    hls_protect_relocated(module, 1);
    hls_enable_clone(module, 1, false, NULL);
}

void (*const readers[])(const char *path) = {read_to_launch, refuse_wrapped_program, read_to_debug,
                                             read_to_clone, NULL};
