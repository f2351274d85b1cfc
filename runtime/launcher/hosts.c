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

void add_hosts_in_file(struct hosts *hosts, const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        hls_stop(EXIT_FAILURE, "cannot read --hostfile %s: %s", path, strerror(errno));
    bool is_empty = true;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) >= 0;) {
        line[strcspn(line, "#")] = '\0';
        const char *name = strtok(line + strspn(line, BYTE_ORDER_MARK), SEPARATORS);
        if (!name)
            continue;
        const char *count = NULL;
        for (const char *word; (word = strtok(NULL, SEPARATORS));)
            if (strcasecmp(word, "slots") == 0)
                count = strtok(NULL, SEPARATORS) ?: "";
        add_slots(find_or_add(hosts, name), count);
        is_empty = false;
    }
    free(line);
    fclose(file);
    if (is_empty)
        hls_stop(EXIT_FAILURE, "--hostfile %s names no host", path);
}
