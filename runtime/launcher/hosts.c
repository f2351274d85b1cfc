// SPDX-License-Identifier: LGPL-3.0-or-later
// --host and --hostfile, in Open MPI's formats.
#include "runtime/job/job.h"
#include "runtime/launcher/launcher.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define SEPARATORS " \t\r\n="

static void check_is_this_node(const char *host) {
    char own[HOST_NAME_MAX + 1];
    gethostname(own, sizeof own);
    size_t length = strcspn(host, ".");
    if (strcasecmp(host, "localhost") != 0 && strcmp(host, "127.0.0.1") != 0 &&
        (length != strcspn(own, ".") || strncasecmp(host, own, length) != 0))
        hls_stop(EXIT_FAILURE, "host '%s' is not this node (%s), and a job runs on one node", host,
                 own);
}

static int add_slots(int total, const char *count) {
    total += count ? parse_number(count, "a host's slots", MOST_RANKS) : 1;
    if (total > MOST_RANKS)
        hls_stop(USAGE_STATUS, "the hosts have more than %d slots", MOST_RANKS);
    return total;
}

int count_listed_slots(const char *hosts) {
    int slots = 0;
    char *rest = strdupa(hosts);
    for (char *entry; (entry = strsep(&rest, ","));) {
        check_is_this_node(strsep(&entry, ":"));
        slots = add_slots(slots, entry);
    }
    return slots;
}

int count_slots_in_file(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        hls_stop(EXIT_FAILURE, "cannot read --hostfile %s: %s", path, strerror(errno));
    int slots = 0;
    int hosts = 0;
    bool counted = false;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) >= 0;) {
        line[strcspn(line, "#")] = '\0';
        const char *host = strtok(line + strspn(line, BYTE_ORDER_MARK), SEPARATORS);
        if (!host)
            continue;
        check_is_this_node(host);
        const char *count = NULL;
        for (const char *word; (word = strtok(NULL, SEPARATORS));)
            if (strcasecmp(word, "slots") == 0)
                count = strtok(NULL, SEPARATORS) ?: "";
        slots = add_slots(slots, count);
        counted |= count != NULL;
        hosts++;
    }
    free(line);
    fclose(file);
    if (hosts == 0)
        hls_stop(EXIT_FAILURE, "--hostfile %s names no host", path);
    return counted || hosts > 1 ? slots : 0; // A host that is named once has a slot per core.
}
