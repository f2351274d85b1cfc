// SPDX-License-Identifier: LGPL-3.0-or-later
// Divides the ranks between the hosts and, unless they are all here, has Open MPI's mpirun start
// the same command on each.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/settings.h"
#include "runtime/launcher/launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

// Open MPI 5's mpirun also reads the words after the program, and respells or refuses those that
// look like its options. So each word travels with a mark in front.
#define RELAY_MARK "hls-word:"

const char open_mpi_launcher[] = HLS_MPIRUN;

// These two return how many ranks are left. With no total, a count of 0 leaves it to the node.
static int fill_in_order(struct hosts *hosts, int total, int each) {
    bool uses_slots = !total || are_all_counted(hosts);
    int left = total;
    for (struct host *host = hosts->list; host < hosts->list + hosts->count; host++) {
        int room = each ?: host->is_counted && uses_slots ? host->slots : 0;
        host->ranks = total ? MIN(room, left) : room;
        left -= total ? host->ranks : 0;
    }
    return left;
}

static int fill_in_turns(struct hosts *hosts, int left) {
    for (int before = 0; left != before;) {
        before = left;
        for (struct host *host = hosts->list; left > 0 && host < hosts->list + hosts->count; host++)
            if (!host->is_counted || host->ranks < host->slots) {
                host->ranks++;
                left--;
            }
    }
    return left;
}

static bool is_level(const char *text, const char *level) {
    return strcspn(text, ":") == strlen(level) && strncasecmp(text, level, strlen(level)) == 0;
}

// As under mpirun, --map-by says how the slots fill, and then the hosts take turns.
static void divide(struct hosts *hosts, int total, int each, const char *map_by) {
    char *level = NULL;
    long per_part =
        is_level(map_by, "ppr") ? strtol(map_by + strcspn(map_by, "0123456789"), &level, 10) : 0;
    if (per_part > 0 && per_part <= MOST_RANKS && is_level(level + (*level == ':'), "node"))
        each = each ?: (int)per_part;
    // Only a node knows how many sockets or caches it has, so a count for those divides evenly.
    int left = total;
    if (total && !each && is_level(map_by, "node"))
        left = fill_in_turns(hosts, total);
    else if (each || !per_part)
        left = fill_in_order(hosts, total, each);
    if (left > 0 && each)
        hls_stop(USAGE_STATUS, "%d ranks at %d per node need %d hosts, but the list has %d", total,
                 each, howmany(total, each), hosts->count);
    for (int i = 0; i < hosts->count; i++)
        hosts->list[i].ranks += left / hosts->count + (i < left % hosts->count);
    while (total && hosts->list[hosts->count - 1].ranks == 0)
        hosts->count--;
}

static char *list_hosts(const struct hosts *hosts, bool by_name) {
    char *list;
    size_t size;
    FILE *text = open_memstream(&list, &size);
    for (int i = 0; i < hosts->count; i++) {
        fputs(i > 0 ? "," : "", text);
        if (by_name)
            fputs(hosts->list[i].name, text);
        else
            fprintf(text, "%d", hosts->list[i].ranks);
    }
    fclose(text);
    return list;
}

// mpirun numbers its own node first, wherever that is in the list.
static void put_this_node_first(struct hosts *hosts) {
    for (int i = 1; i < hosts->count; i++) {
        struct host host = hosts->list[i];
        if (host.is_here) {
            memmove(hosts->list + 1, hosts->list, i * sizeof host);
            hosts->list[0] = host;
        }
    }
}

bool share_out_ranks(struct hosts *hosts) {
    if (hosts->count == 0)
        return false;
    put_this_node_first(hosts);
    divide(hosts, hls_number_in(HLS_SETTING_RANKS), hls_number_in(HLS_SETTING_RANKS_PER_NODE),
           getenv(HLS_SETTING_MAP_BY) ?: "");
    char *shares = list_hosts(hosts, false);
    set_variable(HLS_SETTING_SHARES, shares);
    free(shares);
    return hosts->count > 1 || !hosts->list[0].is_here;
}

void run_on_hosts(struct command *command, const char *launcher, char **argv) {
    add_exports_of_hls(&command->for_mpirun);
    prepare_for_srun(command);
    struct words words = {0};
    char *file = host_file_with_logins(&command->hosts);
    ADD_WORDS(&words, HLS_MPIRUN, file ? "--hostfile" : "--host",
              file ?: list_hosts(&command->hosts, true), "--map-by", "ppr:1:node", "--bind-to",
              "none");
    add_words(&words, command->for_mpirun.list);
    add_word(&words, launcher);
    while (*++argv)
        add_word(&words, hls_format(RELAY_MARK "%s", *argv));
    become(&words, "to reach the other hosts");
}

void unmark_words(char **argv) {
    while (*++argv && strncmp(*argv, RELAY_MARK, strlen(RELAY_MARK)) == 0)
        *argv += strlen(RELAY_MARK);
}
