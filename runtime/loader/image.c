// SPDX-License-Identifier: LGPL-3.0-or-later
// A rank's *image* is all its clones. None is ever unmapped, since shared data may point into it.
#include "arch-elf.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/ranks.h"
#include "runtime/loader/dynamic.h"
#include "runtime/loader/loader.h"
#include "runtime/loader/module.h"
#include "runtime/loader/sharing.h"
#include "runtime/record/record.h"
#include "runtime/stacks/owners.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct image {
    pthread_mutex_t lock; // Recursive, since a constructor may load a library.
    struct hls_arguments arguments;
    struct hls_module_list constructed;
    bool is_closing;
    _Atomic bool is_disabled;
};

static struct image *images;

static void map_clones(const struct hls_module *module, int first_index, int count) {
    int file = hls_open_module(module);
    for (int index = first_index; index < first_index + count; index++)
        hls_map_clone(module, index, file);
    close(file);
}

void hls_loader_start(void *libc, bool under_gdb) {
    hls_under_gdb = under_gdb;
    hls_libc_object = hls_handle_of(hls_object_at(libc));
    struct hls_module *program = hls_module_for(hls_program_object());
    hls_add_module(&program->used, hls_module_for(hls_libc_object));
    for (struct link_map **tool = hls_preloaded_tools; *tool; tool++) {
        hls_add_module(&program->needed, hls_module_for(*tool));
        hls_add_module(&program->used, hls_module_for(*tool));
    }
    for (struct hls_module *module = hls_modules; module; module = module->next)
        module->loaded_at_start = true;
    hls_budget_mappings();
    // The kernel makes one mapping at a time, so the ranks would only wait for each other.
    for (const struct hls_module *module = hls_modules; module; module = module->next)
        map_clones(module, 0, hls_job->node_size);
    hls_check_dynamic_linker();
    images = hls_allocate(hls_job->node_size, sizeof *images);
    for (int index = 0; index < hls_job->node_size; index++)
        images[index].lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

// A thread begins with the original's initial values, which may point into the original.
static void reset_tls(const struct hls_module *module, int index, const Elf64_Phdr *segment) {
    size_t id;
    if (!segment || dlinfo(module->original, RTLD_DI_TLS_MODID, &id) != 0)
        return;
    char *zeros = mempcpy(hls_thread_storage(id), hls_clone_base(module, index) + segment->p_vaddr,
                          segment->p_filesz);
    if (module->uses[index].was_mapped && segment->p_memsz > segment->p_filesz)
        memset(zeros, 0, segment->p_memsz - segment->p_filesz);
}

static void load(struct hls_module *module, int index) {
    if (module->states[index] != HLS_CLONE_ABSENT)
        return;
    if (!module->loaded_at_start)
        map_clones(module, index, 1);
    hls_relocate_clone(module, index);
    module->states[index] = HLS_CLONE_MAPPED;
    const struct hls_module_list *list = module->loaded_at_start ? &module->used : &module->needed;
    for (int i = 0; i < list->count; i++)
        load(list->items[i], index);
    hls_import_variables(module, index);
    if (module != hls_modules)
        hls_protect_relocated(module, index);
    if (module->uses[index].was_mapped) {
        reset_tls(module, index, hls_find_segment(module, PT_TLS));
    } else {
        reset_tls(module, index, module->tls_with_addresses);
        hls_announce_clone(module, index);
    }
    module->uses[index].was_mapped = true;
    if (hls_clone_mapped)
        hls_clone_mapped(module->path, hls_clone_base(module, index));
    if (hls_collector)
        hls_collector->clone_mapped(module->path, hls_clone_base(module, index));
}

static void construct(struct hls_module *module, int index) {
    if (module->states[index] == HLS_CLONE_CONSTRUCTED)
        return;
    module->states[index] = HLS_CLONE_CONSTRUCTED;
    for (int i = 0; i < module->used.count; i++)
        if (module->used.items[i]->states[index] == HLS_CLONE_ABSENT)
            hls_stop(
                EXIT_FAILURE,
                "rank %d opened %s, which is bound to %s because another rank opened that; open "
                "the same libraries on all ranks, or leave out RTLD_GLOBAL",
                hls_rank_of(index), module->path, module->used.items[i]->path);
    for (int i = 0; i < module->needed.count; i++)
        construct(module->needed.items[i], index);
    struct image *image = &images[index];
    hls_add_module(&image->constructed, module);
    hls_run_constructors(hls_clone_base(module, index), hls_clone_dynamic(module, index),
                         &image->arguments);
}

void hls_image_load(void) {
    load(hls_modules, hls_current_index());
    hls_alert_debugger();
}

void hls_image_construct(int argc, char **argv, char **environment) {
    int index = hls_current_index();
    images[index].arguments = (struct hls_arguments){argc, argv, environment};
    // Only now, since the C library has had to set variables that the program took over from it.
    hls_protect_relocated(hls_modules, index);
    construct(hls_modules, index);
}

// A process would find these functions at their first call.
static void bind_undefined(int index) {
    for (const struct hls_module *module = hls_modules; module; module = module->next) {
        for (size_t i = 0; module->states[index] != HLS_CLONE_ABSENT && i < module->unbound_count;
             i++) {
            void *function = hls_find_global(module->unbound[i].name, NULL);
            if (function)
                memcpy(hls_clone_base(module, index) + module->unbound[i].offset, &function,
                       sizeof function);
        }
    }
}

void hls_image_add(struct hls_module *module) {
    int index = hls_current_index();
    pthread_mutex_lock(&images[index].lock);
    module->uses[index].handles++;
    if (module->states[index] == HLS_CLONE_ABSENT) {
        load(module, index);
        hls_alert_debugger();
    }
    bind_undefined(index);
    construct(module, index);
    pthread_mutex_unlock(&images[index].lock);
}

static void mark_needed(struct hls_module *module, int index) {
    if (module->uses[index].is_needed)
        return;
    module->uses[index].is_needed = true;
    for (int i = 0; i < module->used.count; i++)
        mark_needed(module->used.items[i], index);
}

// Takes the one that was constructed last out of the list.
static struct hls_module *take_unneeded(struct hls_module_list *list, int index) {
    for (int i = 0; i < list->count; i++)
        list->items[i]->uses[index].is_needed = false;
    for (int i = 0; i < list->count; i++) {
        struct hls_module *module = list->items[i];
        if (module->loaded_at_start || module->is_lasting || module->uses[index].handles > 0)
            mark_needed(module, index);
    }
    for (int i = list->count - 1; i >= 0; i--) {
        struct hls_module *module = list->items[i];
        if (!module->uses[index].is_needed) {
            memmove(&list->items[i], &list->items[i + 1], (--list->count - i) * sizeof(void *));
            return module;
        }
    }
    return NULL;
}

void hls_image_remove(struct hls_module *module) {
    int index = hls_current_index();
    pthread_mutex_lock(&images[index].lock);
    if (module->uses[index].handles > 0)
        module->uses[index].handles--;
    // A destructor that closes a library must not take away what its own still needs.
    if (!images[index].is_closing) {
        images[index].is_closing = true;
        while ((module = take_unneeded(&images[index].constructed, index))) {
            hls_run_destructors(hls_clone_base(module, index), hls_clone_dynamic(module, index));
            module->states[index] = HLS_CLONE_ABSENT;
        }
        images[index].is_closing = false;
    }
    pthread_mutex_unlock(&images[index].lock);
}

void hls_image_destruct(void) {
    int index = hls_current_index();
    struct hls_module_list *constructed = &images[index].constructed;
    images[index].is_closing = true;
    while (constructed->count > 0) {
        const struct hls_module *module = constructed->items[--constructed->count];
        hls_run_destructors(hls_clone_base(module, index), hls_clone_dynamic(module, index));
    }
}

// A thread must not stop in our code, where it may hold a lock. gdb would stop at each fault.
void hls_image_disable(void) {
    int index = hls_current_index();
    images[index].is_disabled = true;
    for (struct hls_module *module = hls_modules; module && !hls_under_gdb; module = module->next)
        if (module->uses[index].was_mapped && !(hls_owner_of(module->path) & HLS_OURS))
            hls_enable_clone(module, index, false, NULL);
}

bool hls_image_enable(const void *address) {
    size_t offset;
    const struct hls_module *module = hls_module_of_clone(address, &offset);
    if (!module)
        return false;
    int index = (int)(((const char *)address - module->clones) / module->span);
    return images[index].is_disabled && module->uses[index].was_mapped &&
           hls_enable_clone(module, index, true, address);
}

void hls_image_adopt_thread(void) {
    int index = hls_current_index();
    for (struct hls_module *module = hls_modules; module; module = module->next)
        if (module->states[index] != HLS_CLONE_ABSENT)
            reset_tls(module, index, module->tls_with_addresses);
}
