// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/threads/threads.h"

#include "runtime/glibc/glibc.h"
#include "runtime/job/memory.h"
#include "runtime/loader/loader.h"
#include "runtime/loader/location.h"
#include "runtime/loader/neutral.h"
#include "runtime/network/network.h"
#include "runtime/pages/pages.h"

#include <dirent.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// While a rank sleeps, the network's own thread has to listen for it.
static void sleep_on(_Atomic uint32_t *word, uint32_t expected) {
    hls_network_count_sleeper(1);
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, NULL);
    hls_network_count_sleeper(-1);
}

static void wake_all(_Atomic uint32_t *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

static FILE *open_thread_file(const char *thread, const char *name) {
    char *path = hls_format("/proc/self/task/%s/%s", thread, name);
    FILE *file = fopen(path, "re");
    free(path);
    return file;
}

// Returns how often the thread has gone to sleep, or 0 if it may wake by itself.
static uint64_t count_naps(const char *thread) {
    char line[256] = "";
    FILE *file = open_thread_file(thread, "syscall");
    if (!file)
        return 0;
    char *rest = fgets(line, sizeof line, file) ?: line;
    fclose(file);
    uint64_t call[5]; // The number and the arguments; the fourth is a futex's time-out.
    for (int i = 0; i < 5; i++)
        call[i] = strtoull(rest, &rest, 0);
    bool is_stuck = call[0] == SYS_pause || (call[0] == SYS_futex && call[4] == 0);
    if (!is_stuck || !(file = open_thread_file(thread, "status")))
        return 0;
    uint64_t naps = 0;
    while (fgets(line, sizeof line, file))
        if (strncmp(line, "voluntary_ctxt_switches:", strlen("voluntary_ctxt_switches:")) == 0)
            naps = strtoull(strchr(line, ':') + 1, NULL, 10);
    fclose(file);
    return naps;
}

static uint64_t sum_naps_of_threads(void) {
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return 0;
    uint64_t sum = 1;
    for (struct dirent *entry; sum && (entry = readdir(threads));) {
        long thread = strtol(entry->d_name, NULL, 10);
        if (thread == 0 || thread == gettid() || hls_is_network_thread(thread))
            continue;
        uint64_t naps = count_naps(entry->d_name);
        sum = naps ? sum + naps : 0;
    }
    closedir(threads);
    return sum;
}

const struct hls_rank_kind hls_thread_ranks = {
    .reserve = hls_reserve_pages,
    .sleep = sleep_on,
    .wake_all = wake_all,
    .count_naps = sum_naps_of_threads,
    .locate = hls_locate_in_clone,
    .distance_from_original = hls_distance_from_original,
    .own_function = hls_own_or_borrowed_function,
    .neutral_function = hls_neutral_function,
    .neutral_table = hls_neutral_table,
    .visit_clones = hls_visit_clones,
};
