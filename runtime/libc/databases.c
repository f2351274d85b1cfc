// SPDX-License-Identifier: LGPL-3.0-or-later
// Users, groups, hosts and the like. glibc keeps one result and one position for each database, and
// a descriptor while a program steps through it.
#include "runtime/libc/state.h"

#include <grp.h>
#include <mntent.h>
#include <netdb.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>

enum {
    ENTRY_BYTES = 64 << 10, // For the strings of one entry.
    FIRST_BYTES = 256,
};

#define LOOK_UP(name, Entry, parameters, keys, ...)                               \
    HLS_EXPORT struct Entry *OWN(name) parameters {                               \
        static struct Entry entry;                                                \
        static char *strings;                                                     \
        strings = strings ?: hls_resize(NULL, ENTRY_BYTES, 1);                    \
        struct Entry *found = NULL;                                               \
        name##_r(LIST keys, &entry, strings, ENTRY_BYTES, &found, ##__VA_ARGS__); \
        return found;                                                             \
    }

LOOK_UP(getpwuid, passwd, (uid_t user), (user))
LOOK_UP(getpwnam, passwd, (const char *name), (name))
LOOK_UP(getgrgid, group, (gid_t group), (group))
LOOK_UP(getgrnam, group, (const char *name), (name))
LOOK_UP(getprotobyname, protoent, (const char *name), (name))
LOOK_UP(getprotobynumber, protoent, (int number), (number))
LOOK_UP(getservbyname, servent, (const char *name, const char *protocol), (name, protocol))
LOOK_UP(getservbyport, servent, (int port, const char *protocol), (port, protocol))
LOOK_UP(gethostbyname, hostent, (const char *name), (name), &h_errno)
LOOK_UP(gethostbyname2, hostent, (const char *name, int family), (name, family), &h_errno)
LOOK_UP(gethostbyaddr, hostent, (const void *address, socklen_t size, int family),
        (address, size, family), &h_errno)
LOOK_UP(getnetbyname, netent, (const char *name), (name), &h_errno)
LOOK_UP(getnetbyaddr, netent, (uint32_t network, int type), (network, type), &h_errno)

// They only say whether to keep a file open.
HLS_EXPORT void OWN(endhostent)(void) {
}
ALIAS(sethostent, endhostent);
ALIAS(setnetent, endhostent);
ALIAS(endnetent, endhostent);

HLS_EXPORT struct mntent *OWN(getmntent)(FILE *stream) {
    static struct mntent entry;
    static char *strings;
    strings = strings ?: hls_resize(NULL, ENTRY_BYTES, 1);
    return getmntent_r(stream, &entry, strings, ENTRY_BYTES);
}

// A rank reads a whole database at its first step. Each entry is a block, with its strings behind
// it.
struct listing {
    void **entries;
    size_t count;
    size_t position;
    bool is_read;
};

// Like getpwent_r, whatever the type of the entry.
typedef int entry_reader(void *entry, char *strings, size_t size);

static void read_entries(struct listing *listing, entry_reader *read_entry, size_t entry_size) {
    for (size_t size = FIRST_BYTES;;) {
        char *entry = hls_resize(NULL, entry_size + size, 1);
        int error = read_entry(entry, entry + entry_size, size);
        if (error)
            free(entry);
        if (error && error != ERANGE)
            return;
        size = error ? 2 * size : FIRST_BYTES;
        listing->entries = hls_resize(listing->entries, listing->count + 1, sizeof(void *));
        if (!error)
            listing->entries[listing->count++] = entry;
    }
}

#define STEP_THROUGH(name, Entry)                                                              \
    static struct listing name##_listing;                                                      \
    static int read_##name(void *entry, char *strings, size_t size) {                          \
        return get##name##_r(entry, strings, size, &(struct Entry *){NULL});                   \
    }                                                                                          \
    HLS_EXPORT struct Entry *OWN(get##name)(void) {                                            \
        struct listing *listing = &name##_listing;                                             \
        int saved_errno = errno;                                                               \
        hls_lock_glibc();                                                                      \
        if (!listing->is_read) {                                                               \
            read_entries(listing, read_##name, sizeof(struct Entry));                          \
            end##name();                                                                       \
            listing->is_read = true;                                                           \
        }                                                                                      \
        void *entry =                                                                          \
            listing->position < listing->count ? listing->entries[listing->position++] : NULL; \
        hls_unlock_glibc();                                                                    \
        errno = saved_errno;                                                                   \
        return entry;                                                                          \
    }                                                                                          \
    HLS_EXPORT int OWN(get##name##_r)(struct Entry * entry, char *strings, size_t size,        \
                                      struct Entry **found) {                                  \
        (void)strings, (void)size;                                                             \
        const struct Entry *next = OWN(get##name)();                                           \
        *found = next ? memcpy(entry, next, sizeof *next) : NULL;                              \
        return next ? 0 : ENOENT;                                                              \
    }                                                                                          \
    HLS_EXPORT void OWN(end##name)(void) {                                                     \
        name##_listing.position = 0;                                                           \
    }                                                                                          \
    ALIAS(set##name, end##name);

STEP_THROUGH(pwent, passwd)
STEP_THROUGH(grent, group)
STEP_THROUGH(servent, servent)
STEP_THROUGH(protoent, protoent)
