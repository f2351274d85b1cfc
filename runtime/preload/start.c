// SPDX-License-Identifier: LGPL-3.0-or-later
// From the auditor's first call to the end of the job.
#include "runtime/check/check.h"
#include "runtime/check/pointers.h"
#include "runtime/check/private-state.h"
#include "runtime/job/job.h"
#include "runtime/job/mistakes.h"
#include "runtime/job/settings.h"
#include "runtime/job/starter.h"
#include "runtime/job/wishes.h"
#include "runtime/kinds/memories.h"
#include "runtime/loader/loader.h"
#include "runtime/network/network.h"
#include "runtime/network/nodes.h"
#include "runtime/placement/blocks.h"
#include "runtime/preload/preload.h"
#include "runtime/process/process.h"
#include "runtime/record/record.h"
#include "runtime/report/report.h"
#include "runtime/storage/storage.h"
#include "runtime/sync/sync.h"
#include "runtime/sync/wait.h"
#include "runtime/threads/threads.h"
#include "runtime/topology/topology.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

HLS_EXPORT const bool hls_is_preloaded = true;

static hls_main_function *original_main;
static bool auditor_came_first;

// The library's entry point, which the auditor calls. The first call comes before all constructors,
// even the C library's. Linking with -z initfirst would not do: only one library can have that, and
// before glibc 2.34 it is libpthread.
// Without `first`, it only tells whether the present dlopen may leave functions undefined.
bool preload_objects_added(struct link_map *first, char **environment) {
    if (!first)
        return hls_is_loading_lazily();
    if (first->l_prev) {
        hls_objects_added(first);
        return false;
    }
    auditor_came_first = !environ; // The first constructor, the C library's, sets it.
    environ = environment;
    hls_rank_kind = &hls_thread_ranks;
    void *allocator = next_allocator();
    find_next_walkers();
    hls_loader_intercept(getenv(HLS_SETTING_SHARED_LIBRARIES), getenv("LD_PRELOAD"), allocator);
    return false;
}

// ThreadSanitizer knows one table of descriptors, and would see ranks race to open and close a
// number.
HLS_EXPORT const char *__tsan_default_suppressions(void) {
    return "race_top:interceptor_open\n"
           "race_top:interceptor_creat\n"
           "race_top:interceptor_close\n"
           "race_top:interceptor_fopen\n"
           "race_top:interceptor_freopen\n"
           "race_top:interceptor_fclose\n"
           "race_top:interceptor_tmpfile\n"
           "race_top:interceptor_dup\n"
           "race_top:interceptor_pipe\n"
           "race_top:interceptor_socket\n"
           "race_top:interceptor_accept\n"
           "race_top:interceptor_eventfd\n"
           "race_top:interceptor_signalfd\n"
           "race_top:interceptor_epoll_create\n"
           "race_top:interceptor_inotify_init\n";
}

static void drop_first_of_list(const char *name) {
    const char *rest = strchr(getenv(name) ?: "", ':');
    if ((rest && rest[1] ? setenv(name, rest + 1, true) : unsetenv(name)) != 0)
        hls_stop(EXIT_FAILURE, "cannot set %s: %s", name, strerror(errno));
}

// Programs that the ranks start must not become jobs themselves.
static void restore_environment(void) {
    drop_first_of_list("LD_PRELOAD");
    drop_first_of_list("LD_AUDIT");
    drop_first_of_list("LD_BIND_NOW");
    drop_first_of_list("GLIBC_TUNABLES");
    unsetenv(HLS_STARTER_MARK);
    char **kept = environ;
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, HLS_SETTING_PREFIX, strlen(HLS_SETTING_PREFIX)) != 0)
            *kept++ = *entry;
    *kept = NULL;
}

static void refuse_own_allocator(void) {
    Dl_info allocator, preload;
    dladdr(dlsym(RTLD_DEFAULT, "malloc"), &allocator);
    dladdr(preload_objects_added, &preload);
    if (allocator.dli_fbase != preload.dli_fbase)
        hls_stop(EXIT_FAILURE,
                 "%s has its own malloc, which ranks cannot share; link the allocator as a shared "
                 "library",
                 program_invocation_name);
}

static void start_runtime(void) {
    hls_reclaim_node();
    insist_on_memory();
    hls_load_machine(getenv(HLS_SETTING_TOPOLOGY));
    struct hls_job job = hls_nodes_join();
    hls_job_start(&job);
    hls_waiting_start();
    if (hls_spans_nodes())
        hls_network_start();
    hls_map_and_bind(getenv(HLS_SETTING_BIND_TO), getenv(HLS_SETTING_MAP_BY));
    stop_insisting_on_memory();
    hls_storage_start();
    if (hls_wants_report())
        hls_census_start();
    hls_sync_start();
    hls_record_start(getenv(HLS_SETTING_RECORD));
    hls_loader_start(hls_run_program, getenv(HLS_SETTING_GDB));
    hls_placement_start(&malloc_filter, getenv(HLS_SETTING_PLACEMENT),
                        getenv(HLS_SETTING_AUTO_PLACE));
}

static int run_job(int argc, char **argv, char **environment) {
    (void)environment;
    hls_check_auditor(auditor_came_first);
    refuse_own_allocator();
    hls_checks = hls_wanted_checks();
    if (hls_checks != HLS_CHECKS_OFF)
        hls_check_prepare();
    start_runtime();
    hls_output_start(getenv(HLS_SETTING_TAG_OUTPUT));
    bool report = hls_wants_report();
    struct plan plan = {
        .program = {.main = original_main, .argc = argc, .argv = argv},
        .timeout = hls_number_in(HLS_SETTING_TIMEOUT),
        .report_bindings = getenv(HLS_SETTING_REPORT_BINDINGS),
        .under_gdb = getenv(HLS_SETTING_GDB),
    };
    restore_environment();
    plan.program.environment = environ;
    hls_members_start();
    report_crashes();
    if (hls_checks != HLS_CHECKS_OFF) {
        hls_private_state_start();
        hls_watch_shared_streams();
        hls_check_start();
    }
    hls_pointers_start();
    int status = run_ranks(&plan);
    if (hls_collector)
        hls_collector->finish();
    hls_warn_of_unshared_names();
    hls_placement_finish();
    if (hls_check_finish())
        status = status ?: EXIT_FAILURE;
    hls_nodes_meet();
    if (report)
        hls_nodes_report();
    hls_nodes_part();
    return status;
}

// Every program's entry point calls this. Older ones pass their constructors, which we leave out.
HLS_EXPORT int __libc_start_main(hls_main_function *main, int argc, char **argv, void *construct,
                                 void *destruct, void *destruct_libraries, void *stack_end) {
    (void)construct, (void)destruct;
    original_main = main;
    typeof(__libc_start_main) *next = dlsym(RTLD_NEXT, "__libc_start_main");
    return next(run_job, argc, argv, NULL, NULL, destruct_libraries, stack_end);
}
