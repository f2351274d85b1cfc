// SPDX-License-Identifier: LGPL-3.0-or-later
// --host and --hostfile, in Open MPI's formats.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/launcher/launcher.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SEPARATORS " \t\r\n="
#define SLOTS "@(slots|cpu|count)"
#define IGNORED_KEYS "@(boards|sockets?([-_]per[-_]board)|cores?([-_]per[-_]socket))"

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
static const char *read_pairs(struct host *host, const char *path, int line_number) {
    const char *count = NULL, *most = NULL;
    for (const char *key; (key = strtok(NULL, SEPARATORS));) {
        const char *value = strtok(NULL, SEPARATORS) ?: "";
        if (matches_any(key, SLOTS))
            count = value;
        else if (matches_any(key, "@(max[-_]" SLOTS "|" SLOTS "[-_]max)"))
            most = value;
        else if (matches_any(key, "user?([-_])name"))
            host->user = hls_format("%s", value);
        else if (matches_any(key, "port"))
            host->port = hls_format("%s", value);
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
        const char *at = strchr(name, '@');
        struct host *host = find_or_add(hosts, at ? at + 1 : name);
        if (at)
            host->user = hls_format("%.*s", (int)(at - name), name);
        add_slots(host, read_pairs(host, path, number));
        is_empty = false;
    }
    free(line);
    fclose(file);
    if (is_empty)
        hls_stop(EXIT_FAILURE, "--hostfile %s names no host", path);
}

// A key is the word before an equals sign. Returns whether any had a capital.
static bool lower_keys(char *text) {
    bool is_changed = false;
    for (char *sign = text; (sign = strchr(sign, '=')); sign++) {
        char *at = sign;
        while (at > text && isblank(at[-1]))
            at--;
        for (; at > text && !isspace(at[-1]); at--) {
            is_changed |= isupper(at[-1]) != 0;
            at[-1] = (char)tolower(at[-1]);
        }
    }
    return is_changed;
}

// mpirun takes the place of this process, and so has the descriptor too.
static char *path_of_text(char *text) {
    int file = memfd_create("hosts", 0);
    if (file < 0 || dprintf(file, "%s", text) < 0)
        hls_stop(EXIT_FAILURE, "cannot make a list of hosts for mpirun: %s", strerror(errno));
    free(text);
    return hls_format("/proc/self/fd/%d", file);
}

char *host_file_for_mpirun(const char *path) {
    FILE *file = fopen(path, "r");
    char *text = NULL;
    bool is_read = file && getdelim(&text, &(size_t){0}, '\0', file) > 0;
    if (file)
        fclose(file);
    size_t mark = is_read ? strspn(text, BYTE_ORDER_MARK) : 0;
    if (!is_read || !(lower_keys(text) || mark || strchr(text, '\r'))) {
        free(text);
        return hls_format("%s", path);
    }
    memset(text, ' ', mark);
    for (char *at = text; (at = strchr(at, '\r'));)
        *at = ' ';
    return path_of_text(text);
}

char *host_file_with_logins(const struct hosts *hosts) {
    const struct host *end = hosts->list + hosts->count, *host = hosts->list;
    while (host < end && !host->user && !host->port)
        host++;
    if (host == end)
        return NULL;
    char *text;
    size_t size;
    FILE *lines = open_memstream(&text, &size);
    for (host = hosts->list; host < end; host++)
        fprintf(lines, "%s slots=1%s%s%s%s\n", host->name, host->user ? " username=" : "",
                host->user ?: "", host->port ? " port=" : "", host->port ?: "");
    fclose(lines);
    return path_of_text(text);
}
