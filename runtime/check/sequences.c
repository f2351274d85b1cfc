// SPDX-License-Identifier: LGPL-3.0-or-later
// A *sequence* is state that a library keeps for a rank: its place in an input file or in a stream
// of random numbers, or a variable of its environment. One that a `single` has moved is *stale* in
// the other ranks. That is no mistake until one of them takes from it, so compiled code tells us of
// each use. A *setting* has too many uses for that, so the statement must leave it as it was.
#include "runtime/abi.h"
#include "runtime/check/private-state.h"
#include "runtime/job/common.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/mistakes.h"
#include "runtime/sync/region.h"
#include "runtime/sync/team.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    STANDARD_DESCRIPTORS = 3,
    REMEMBERED_HANDLES = 4
};

// The same in all ranks, which have different handles.
struct identity {
    enum hls_sequence kind;
    uint64_t device;
    uint64_t number; // Of the inode or the unit, or the hash of a name.
};

struct sequence {
    struct identity identity;
    uintptr_t handle;
    int descriptor;
    off_t position; // Of a file, or the value of a setting, when the statement began.
    bool is_moved;
    bool is_new; // The statement has opened it.
    const char *site;
};

struct sequences {
    struct sequence *items;
    _Atomic size_t count;
};

struct notes {
    HLS_APART pthread_mutex_t lock;
    _Atomic bool is_in_statement;
    struct sequences used; // By the statement.
    struct sequences stale;
    // Those that were last found not to be stale, which spares reading them a system call each.
    _Atomic uintptr_t fresh_handles[REMEMBERED_HANDLES];
    unsigned next_fresh;
};

static struct notes *all_notes;

void hls_sequences_start(void) {
    all_notes = hls_allocate_common(hls_job->node_size, sizeof *all_notes);
    for (int index = 0; index < hls_job->node_size; index++)
        all_notes[index].lock = HLS_COMMON_LOCK;
}

static bool is_file(enum hls_sequence kind) {
    return kind == HLS_SEQUENCE_STREAM || kind == HLS_SEQUENCE_DESCRIPTOR ||
           kind == HLS_SEQUENCE_LISTING;
}

static bool is_setting(enum hls_sequence kind) {
    return kind == HLS_SEQUENCE_DIRECTORY || kind == HLS_SEQUENCE_LOCALE;
}

static bool is_number(enum hls_sequence kind) {
    return kind == HLS_SEQUENCE_NUMBER || kind == HLS_SEQUENCE_SHARED_NUMBER;
}

static int name_length(const char *entry) {
    return (int)strcspn(entry, "=");
}

static uint64_t add_to_hash(uint64_t hash, const char *text, size_t length) {
    while (length-- > 0)
        hash = 131 * hash + (unsigned char)*text++;
    return hash;
}

static int descriptor_of(enum hls_sequence kind, uintptr_t handle) {
    if (kind == HLS_SEQUENCE_DESCRIPTOR)
        return (int)handle;
    if (!handle)
        return -1;
    return kind == HLS_SEQUENCE_STREAM ? fileno((FILE *)handle) : dirfd((DIR *)handle);
}

// Returns false for what is no ordinary file or folder: ranks do not get equal input from it
// anyway.
static bool identify(enum hls_sequence kind, uintptr_t handle, struct identity *identity) {
    *identity = (struct identity){kind, 0, handle};
    if (kind == HLS_SEQUENCE_ENVIRONMENT && handle)
        identity->number = add_to_hash(0, (const char *)handle, name_length((const char *)handle));
    if (!is_file(kind))
        return true;
    struct stat status;
    int descriptor = descriptor_of(kind, handle);
    if (descriptor < STANDARD_DESCRIPTORS || fstat(descriptor, &status) != 0 ||
        !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return false;
    *identity = (struct identity){kind, status.st_dev, status.st_ino};
    return true;
}

static uint64_t hash_of_locale(void) {
    uint64_t hash = 0;
    for (int category = 0; category < LC_ALL; category++) {
        const char *name = nl_langinfo(NL_LOCALE_NAME(category));
        hash = add_to_hash(hash, name, strlen(name));
    }
    return hash;
}

static off_t position_of(enum hls_sequence kind, uintptr_t handle) {
    struct stat status;
    switch (kind) {
    case HLS_SEQUENCE_STREAM:
        return ftello((FILE *)handle);
    case HLS_SEQUENCE_DESCRIPTOR:
        return lseek((int)handle, 0, SEEK_CUR);
    case HLS_SEQUENCE_LISTING:
        return telldir((DIR *)handle);
    case HLS_SEQUENCE_DIRECTORY:
        return stat(".", &status) == 0 ? (off_t)(status.st_ino ^ status.st_dev << 32) : 0;
    case HLS_SEQUENCE_LOCALE:
        return (off_t)hash_of_locale();
    default:
        return 0;
    }
}

static struct sequence *find_identity(const struct sequences *list, struct identity wanted) {
    for (size_t i = 0; i < list->count; i++) {
        struct identity each = list->items[i].identity;
        if (each.kind == wanted.kind && each.device == wanted.device &&
            each.number == wanted.number)
            return &list->items[i];
    }
    return NULL;
}

static struct sequence *find_handle(const struct sequences *list, enum hls_sequence kind,
                                    uintptr_t handle) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].identity.kind == kind && list->items[i].handle == handle)
            return &list->items[i];
    return NULL;
}

static struct sequence *add(struct sequences *list, struct sequence sequence) {
    list->items = hls_resize_common(list->items, list->count + 1, sizeof sequence);
    list->items[list->count] = sequence;
    return &list->items[list->count++];
}

static void drop(struct sequences *list, struct sequence *sequence) {
    if (sequence)
        *sequence = list->items[--list->count];
}

static void forget_fresh_handles(struct notes *notes) {
    for (int i = 0; i < REMEMBERED_HANDLES; i++)
        notes->fresh_handles[i] = 0;
}

static const char *name_of(const struct sequence *sequence, uintptr_t handle, char *room,
                           size_t size) {
    static const char *const names[] = {
        [HLS_SEQUENCE_RAND] = "the sequence of 'rand' and 'random'",
        [HLS_SEQUENCE_RAND48] = "the sequence of 'drand48'",
        [HLS_SEQUENCE_RANDOM_NUMBER] = "the sequence of 'random_number'",
        [HLS_SEQUENCE_FORTRAN_RAND] = "the sequence of 'rand'",
        [HLS_SEQUENCE_TOKENS] = "the text of 'strtok'",
        [HLS_SEQUENCE_HASH_TABLE] = "the table of 'hsearch'",
        [HLS_SEQUENCE_DIRECTORY] = "the working directory",
        [HLS_SEQUENCE_LOCALE] = "the locale",
        [HLS_SEQUENCE_OPTIONS] = "the scan of 'getopt'",
    };
    enum hls_sequence kind = sequence->identity.kind;
    if (kind == HLS_SEQUENCE_UNIT) {
        snprintf(room, size, "unit %d", (int)handle);
    } else if (kind == HLS_SEQUENCE_ENVIRONMENT) {
        const char *entry = (const char *)handle;
        snprintf(room, size, "the environment's '%.*s'", name_length(entry), entry);
    } else if (is_file(kind)) {
        char link[64], path[256] = "";
        snprintf(link, sizeof link, "/proc/thread-self/fd/%d", descriptor_of(kind, handle));
        (void)!readlink(link, path, sizeof path - 1);
        snprintf(room, size, "the file '%s'", path);
    } else {
        return names[kind];
    }
    return room;
}

static void report(int index, const struct sequence *stale, uintptr_t handle, const char *site) {
    char room[300];
    const char *name = name_of(stale, handle, room, sizeof room);
    enum hls_sequence kind = stale->identity.kind;
    bool is_input = is_file(kind) || kind == HLS_SEQUENCE_UNIT;
    if (is_setting(kind))
        hls_mistake(index,
                    "changed %s inside 'single' (%s), and the other ranks keep theirs; change it "
                    "outside the region, or change it back, or add 'local' if the ranks may differ",
                    name, stale->site);
    else if (kind == HLS_SEQUENCE_ENVIRONMENT || kind == HLS_SEQUENCE_TOKENS ||
             kind == HLS_SEQUENCE_HASH_TABLE || kind == HLS_SEQUENCE_OPTIONS)
        hls_mistake(index,
                    "used %s (%s), which a 'single' (%s) changed on one rank only; change it "
                    "outside the region, or add 'local' if the ranks may differ",
                    name, site, stale->site);
    else
        hls_mistake(
            index,
            "went on in %s (%s) from where it was before a 'single' (%s) moved it on one rank "
            "only; %s, or add 'local' if the ranks may differ",
            name, site, stale->site,
            is_input ? "open and close the file inside the region, or position it afterwards"
                     : "seed it again after the region");
}

// The rank may have a file of its own under the number that a `single` got.
static void check_number(int index, const struct notes *notes, enum hls_sequence kind,
                         uintptr_t number, const char *site) {
    const struct sequence *foreign =
        find_identity(&notes->stale, (struct identity){HLS_SEQUENCE_NUMBER, 0, number});
    if (foreign && (kind == HLS_SEQUENCE_SHARED_NUMBER || fcntl((int)number, F_GETFD) < 0))
        hls_mistake(index,
                    "used descriptor %d (%s), which a 'single' (%s) opened on one rank only; open "
                    "the file outside the region and keep the descriptor in a private variable",
                    (int)number, site, foreign->site);
}

static void check_use(int index, struct notes *notes, enum hls_sequence kind, uintptr_t handle,
                      enum hls_use use, const char *site) {
    if (is_number(kind) || (kind == HLS_SEQUENCE_DESCRIPTOR && use != HLS_USE_CLOSE))
        check_number(index, notes, kind, handle, site);
    if (is_number(kind))
        return;
    struct identity identity;
    struct sequence *stale =
        identify(kind, handle, &identity) ? find_identity(&notes->stale, identity) : NULL;
    if (stale && (use == HLS_USE_ADVANCE || use == HLS_USE_LOOK) &&
        position_of(kind, handle) == stale->position)
        report(index, stale, handle, site);
    drop(&notes->stale, stale);
}

static struct sequence begin_sequence(struct identity identity, uintptr_t handle) {
    return (struct sequence){
        .identity = identity,
        .handle = handle,
        .descriptor = is_file(identity.kind) ? descriptor_of(identity.kind, handle) : -1,
        .position = position_of(identity.kind, handle),
    };
}

static void note_use(struct notes *notes, enum hls_sequence kind, uintptr_t handle,
                     enum hls_use use) {
    // The text of a name may change under its address.
    struct identity identity;
    struct sequence *used = kind == HLS_SEQUENCE_ENVIRONMENT && identify(kind, handle, &identity)
                                ? find_identity(&notes->used, identity)
                                : find_handle(&notes->used, kind, handle);
    if (use == HLS_USE_CLOSE) {
        drop(&notes->used, used);
        return;
    }
    if (!used && !identify(kind, handle, &identity))
        return;
    used = used ?: add(&notes->used, begin_sequence(identity, handle));
    used->is_new |= use == HLS_USE_OPEN;
    // These do not tell their position, and one that is rewound was most likely at its start.
    if (kind == HLS_SEQUENCE_UNIT || kind == HLS_SEQUENCE_OPTIONS)
        used->is_moved = use == HLS_USE_ADVANCE;
    else
        used->is_moved |= use == HLS_USE_ADVANCE || !is_file(kind);
}

// No two sequences of a rank have the same, and none has 0.
static uintptr_t key_of(enum hls_sequence kind, uintptr_t handle) {
    return handle << 5 | (kind + 1);
}

static bool is_known_fresh(const struct notes *notes, uintptr_t key) {
    for (int i = 0; i < REMEMBERED_HANDLES; i++)
        if (atomic_load_explicit(&notes->fresh_handles[i], memory_order_relaxed) == key)
            return true;
    return false;
}

void hls_use_sequence(uint32_t kind, uintptr_t handle, uint32_t use, const char *site) {
    int index = all_notes ? hls_current_index() : HLS_NO_INDEX;
    struct notes *notes = index == HLS_NO_INDEX ? NULL : &all_notes[index];
    if (!notes || (!notes->is_in_statement && notes->stale.count == 0) ||
        (use == HLS_USE_ADVANCE && is_known_fresh(notes, key_of(kind, handle))))
        return;
    HLS_OWN_BLOCKS;
    int error = errno;
    pthread_mutex_lock(&notes->lock);
    if (notes->stale.count > 0)
        check_use(index, notes, kind, handle, use, site);
    if (notes->is_in_statement && use != HLS_USE_LOOK && !is_number(kind))
        note_use(notes, kind, handle, use);
    if (use == HLS_USE_ADVANCE)
        notes->fresh_handles[notes->next_fresh++ % REMEMBERED_HANDLES] = key_of(kind, handle);
    else if (use != HLS_USE_LOOK)
        forget_fresh_handles(notes);
    pthread_mutex_unlock(&notes->lock);
    errno = error;
}

void hls_leave_local(void *variable, uint32_t kind) {
    struct notes *notes = all_notes ? &all_notes[hls_current_index()] : NULL;
    if (!notes || kind == HLS_SEQUENCE_NONE || notes->used.count == 0)
        return;
    uintptr_t handle =
        kind == HLS_SEQUENCE_STREAM ? *(uintptr_t *)variable : (uintptr_t) * (int *)variable;
    pthread_mutex_lock(&notes->lock);
    drop(&notes->used, find_handle(&notes->used, kind, handle));
    pthread_mutex_unlock(&notes->lock);
}

// Relaxed: the threads that the statement sets to work are ordered by that.
void hls_sequences_begin(int index) {
    struct notes *notes = &all_notes[index];
    for (int i = 0; i < REMEMBERED_HANDLES; i++)
        atomic_store_explicit(&notes->fresh_handles[i], 0, memory_order_relaxed);
    atomic_store_explicit(&notes->is_in_statement, true, memory_order_relaxed);
}

static void make_stale(int index, const struct sequence *moved) {
    struct notes *notes = &all_notes[index];
    pthread_mutex_lock(&notes->lock);
    if (!find_identity(&notes->stale, moved->identity))
        add(&notes->stale, *moved);
    forget_fresh_handles(notes);
    pthread_mutex_unlock(&notes->lock);
}

// Code without the plugin may have closed a stream, which must then not be touched.
static bool is_still_open(const struct sequence *file) {
    struct identity now;
    return identify(HLS_SEQUENCE_DESCRIPTOR, file->descriptor, &now) &&
           now.device == file->identity.device && now.number == file->identity.number;
}

static bool has_moved(const struct sequence *used) {
    enum hls_sequence kind = used->identity.kind;
    if (is_setting(kind))
        return position_of(kind, 0) != used->position;
    if (!is_file(kind)) // A unit that only one rank has opened has the same number in the others.
        return used->is_moved || used->is_new;
    return used->is_moved && !used->is_new && is_still_open(used) &&
           position_of(kind, used->handle) != used->position;
}

__attribute__((noinline)) static void judge_used(int index) {
    struct notes *notes = &all_notes[index];
    pthread_mutex_lock(&notes->lock);
    struct sequence *used = notes->used.items;
    size_t count = notes->used.count;
    notes->used.items = NULL;
    notes->used.count = 0;
    pthread_mutex_unlock(&notes->lock);
    const struct hls_instance *instance = hls_region_team(index)->instance;
    for (size_t i = 0; i < count; i++) {
        used[i].site = hls_region_site(index);
        if (used[i].identity.kind == HLS_SEQUENCE_DESCRIPTOR && used[i].is_new &&
            is_still_open(&used[i]))
            used[i].identity = (struct identity){HLS_SEQUENCE_NUMBER, 0, used[i].handle};
        bool is_stale = has_moved(&used[i]);
        if (is_stale && is_setting(used[i].identity.kind))
            report(index, &used[i], 0, NULL);
        else
            for (int member = 0; is_stale && member < instance->size; member++)
                if (instance->members[member] != index)
                    make_stale(instance->members[member], &used[i]);
    }
    free(used);
}

void hls_sequences_end(int index) {
    struct notes *notes = &all_notes[index];
    atomic_store_explicit(&notes->is_in_statement, false, memory_order_relaxed);
    if (notes->used.count > 0)
        judge_used(index);
}
