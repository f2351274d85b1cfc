// SPDX-License-Identifier: LGPL-3.0-or-later
// --host and --hostfile, in Open MPI's formats.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/launcher/launcher.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define SEPARATORS " \t\r\n="
#define SLOTS "@(slots|cpu|count)"
#define IGNORED_KEYS \
    "@(user?([-_])name|port|boards|sockets?([-_]per[-_]board)|cores?([-_]per[-_]socket))"

bool is_same_host(const char *one, const char *other) {
    size_t length = strcspn(one, ".");
    return length == strcspn(other, ".") && strncasecmp(one, other, length) == 0;
}

bool is_this_node(const char *host) {
    char own[HOST_NAME_MAX + 1];
    gethostname(own, sizeof own);
    return strcasecmp(host, "localhost") == 0 || strcmp(host, "127.0.0.1") == 0 ||
           is_same_host(host, own) || is_same_host(host, getenv("SLURMD_NODENAME") ?: own);
}

struct host *append_host(struct hosts *hosts, const char *name) {
    hosts->list = hls_resize(hosts->list, hosts->count + 1, sizeof *hosts->list);
    hosts->list[hosts->count] =
        (struct host){hls_format("%s", name), .is_here = is_this_node(name)};
    return &hosts->list[hosts->count++];
}

static struct host *find_or_add(struct hosts *hosts, const char *name) {
    if (!*name || *name == '-' || strpbrk(name, ",:"))
        hls_stop(USAGE_STATUS, "'%s' is not the name of a host", name);
    bool is_here = is_this_node(name);
    // From the end, since files repeat a host once per slot.
    for (int i = hosts->count - 1; i >= 0; i--)
        if (is_here ? hosts->list[i].is_here : strcasecmp(hosts->list[i].name, name) == 0)
            return &hosts->list[i];
    return append_host(hosts, name);
}

static void add_slots(struct host *host, const char *count) {
    host->is_counted |= count || host->slots > 0;
    host->slots += count ? parse_number(count, "a host's slots", MOST_RANKS) : 1;
    if (host->slots > MOST_RANKS)
        hls_stop(USAGE_STATUS, "host '%s' has more than %d slots", host->name, MOST_RANKS);
}

void add_listed_hosts(struct hosts *hosts, const char *list) {
    char *rest = strdupa(list);
    for (char *entry; (entry = strsep(&rest, ","));) {
        struct host *host = find_or_add(hosts, strsep(&entry, ":"));
        add_slots(host, entry ?: "1");
    }
}

bool are_all_counted(const struct hosts *hosts) {
    for (int i = 0; i < hosts->count; i++)
        if (!hosts->list[i].is_counted)
            return false;
    return true;
}

static void cut_comments(char *line, bool *is_in_comment) {
    for (char *at = line; *at; at++) {
        if (!*is_in_comment && (*at == '#' || strncmp(at, "//", 2) == 0)) {
            *at = '\0';
            return;
        }
        if (strncmp(at, *is_in_comment ? "*/" : "/*", 2) == 0) {
            *is_in_comment = !*is_in_comment;
            at[0] = at[1] = ' ';
        } else if (*is_in_comment) {
            *at = ' ';
        }
    }
}

// Returns the slots among the KEY=VALUE pairs that follow a host's name, or NULL.
static const char *read_pairs(const char *path, int line_number) {
    const char *count = NULL, *most = NULL;
    for (const char *key; (key = strtok(NULL, SEPARATORS));) {
        const char *value = strtok(NULL, SEPARATORS) ?: "";
        if (matches_any(key, SLOTS))
            count = value;
        else if (matches_any(key, "@(max[-_]" SLOTS "|" SLOTS "[-_]max)"))
            most = value;
        else if (!matches_any(key, IGNORED_KEYS))
            hls_stop(USAGE_STATUS, "%s:%d: unknown word '%s'; write 'HOST slots=N'", path,
                     line_number, key);
    }
    return count ?: most;
}

void add_hosts_in_file(struct hosts *hosts, const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        hls_stop(EXIT_FAILURE, "cannot read --hostfile %s: %s", path, strerror(errno));
    bool is_empty = true, is_in_comment = false;
    char *line = NULL;
    size_t size = 0;
    for (int number = 1; getline(&line, &size, file) >= 0; number++) {
        cut_comments(line, &is_in_comment);
        const char *name = strtok(line + strspn(line, BYTE_ORDER_MARK), SEPARATORS);
        if (!name)
            continue;
        add_slots(find_or_add(hosts, name), read_pairs(path, number));
        is_empty = false;
    }
    free(line);
    fclose(file);
    if (is_empty)
        hls_stop(EXIT_FAILURE, "--hostfile %s names no host", path);
}
