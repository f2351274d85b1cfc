// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/life.h"

#include "runtime/check/check.h"
#include "runtime/check/pointers.h"
#include "runtime/check/private-state.h"
#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "runtime/job/wishes.h"
#include "runtime/kinds/memories.h"
#include "runtime/placement/blocks.h"
#include "runtime/report/report.h"
#include "runtime/site/apart.h"
#include "runtime/site/descriptors.h"
#include "runtime/site/failure.h"
#include "runtime/site/forks.h"
#include "runtime/site/handles.h"
#include "runtime/site/huge-pages.h"
#include "runtime/site/kind.h"
#include "runtime/site/launch.h"
#include "runtime/site/modules.h"
#include "runtime/site/segment.h"
#include "runtime/site/site.h"
#include "runtime/storage/space.h"
#include "runtime/storage/storage.h"
#include "runtime/sync/stall.h"
#include "runtime/sync/sync.h"
#include "runtime/topology/machine.h"

#include <errno.h>
#include <sys/mman.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    NAP_MICROSECONDS = 100,
    SECONDS_FOR_REPORT = 10,
    SECONDS_FOR_LAUNCHER = 3, // To end the job, unless it was told to tolerate faults.
};

// What C++ calls for a thread_local object. exit runs those before any other handler.
int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *module);
extern char __dso_handle __attribute__((visibility("hidden")));

HLS_COMMON struct hls_site_boards hls_site_boards = {.lock.__data.__kind = HLS_MUTEX_IS_SHARED};
_Atomic bool hls_site_has_threads;

static int *ranks; // By index.
static int expected_size = 1;
static bool has_report;
static bool shares_without_layer;
static char mark_of_rank[] = RANK_IS_TAKEN "=0"; // MPI has threads, so setenv would be too late.
HLS_COMMON static _Atomic int finalizing_count;
HLS_COMMON static _Atomic int ended_count;
HLS_COMMON static _Atomic bool has_spoken;

static const char *described_machine(void) {
    return getenv(HLS_SETTING_TOPOLOGY) ?: getenv("HWLOC_SYNTHETIC") ?: getenv("HWLOC_XMLFILE");
}

static struct guest describe_self(const char *obstacle) {
    hls_speaker = getenv(HLS_SETTING_PROCESSES) ? "hlsrun" : "hls";
    hls_checks = hls_wanted_checks();
    has_report = hls_wants_report();
    hls_rank_kind = &process_ranks;
    hls_reserve_space();
    struct module_digests digests = note_early_modules();
    struct guest self = {.rank = is_launched() ? launched_rank() : 0, digests.program};
    char *layout = hls_format("%jx %jx %jx %d %d %s", (uintmax_t)digests.layout,
                              (uintmax_t)hls_whole_range.start, (uintmax_t)hls_whole_range.size,
                              hls_checks, has_report, described_machine() ?: "");
    self.layout = XXH3_64bits(layout, strlen(layout));
    free(layout);
    snprintf(self.obstacle, sizeof self.obstacle, "%s", obstacle ?: obstacle_to_segment() ?: "");
    if (sched_getaffinity(0, sizeof self.processors, self.processors) != 0)
        CPU_SET(0, self.processors);
    return self;
}

static void seat_group(const struct group *group) {
    hwloc_cpuset_t *bindings = hls_allocate(group->size, sizeof(hwloc_cpuset_t));
    hwloc_cpuset_t all = hls_new_set();
    ranks = hls_allocate_common(group->size, sizeof *ranks);
    for (int index = 0; index < group->size; index++) {
        const struct guest *guest = &group->guests[index];
        ranks[index] = guest->rank;
        bindings[index] = hls_new_set();
        for (int i = 0; i < MOST_PROCESSORS; i++)
            if (CPU_ISSET_S(i, sizeof guest->processors, guest->processors))
                hwloc_bitmap_set(bindings[index], i);
        hwloc_bitmap_or(all, all, bindings[index]);
    }
    hls_given_processors = all;
    hls_load_machine(described_machine());
    hls_job_start(&(struct hls_job){.size = expected_size,
                                    .node_size = group->size,
                                    .oversubscribed = hls_oversubscribes(group->size),
                                    .ranks = ranks});
    hls_set_index_of_process(group->index);
    hls_seat_ranks(bindings);
    free(bindings);
}

// Shared data may point to the arguments and the environment, which lie on each process's stack.
static void move_to_common(char **texts) {
    for (; *texts; texts++)
        *texts = *texts == mark_of_rank ? *texts : hls_common_copy(*texts);
}

static void begin_exit(void *unused) {
    (void)unused;
    check_parts_were_passed();
    hls_rank_exiting(hls_current_index());
}

// Registered before the program starts, it runs after all destructors.
static void end_exit(int status, void *unused) {
    (void)unused;
    int verdict = hls_site_end(status);
    if (verdict != status) {
        fflush(NULL);
        _exit(verdict);
    }
}

static void start(struct group group, const struct guest *self, char **argv) {
    bool may_miss_parts = group.is_apart && hls_checks != HLS_CHECKS_OFF;
    // A rank that is alone can wrong no other, but --check speaks for the runs with more too.
    if (group.file < 0 && (may_miss_parts || hls_checks == HLS_CHECKS_EXACT) && !*self->obstacle)
        group.file = memfd_create("hls", MFD_CLOEXEC);
    bool watches_parts =
        may_miss_parts && group.size == 1 && group.file >= 0 && hls_checks == HLS_CHECKS_DEFAULT;
    if (watches_parts)
        watch_own_parts();
    else if (may_miss_parts)
        refuse_concurrent_data();
    if (group.file < 0 || watches_parts)
        hls_checks = HLS_CHECKS_OFF;
    if (group.file >= 0)
        draft_segment(&group);
    if (hls_checks != HLS_CHECKS_OFF)
        hls_check_prepare();
    shares_without_layer = group.size > 1 && loaded_mpi() == NO_MPI;
    seat_group(&group);
    hls_waiting_start();
    hls_storage_start();
    hls_sync_start();
    if (hls_checks != HLS_CHECKS_OFF) {
        hls_private_state_start();
        if (loaded_mpi() == MPICH)
            watch_handles();
        hls_site_preload.take_faults(hls_check_start);
    }
    hls_pointers_start();
    if (!*self->obstacle)
        hls_placement_start(hls_site_preload.malloc_filter, NULL, NULL);
    if (group.file >= 0) {
        watch_for_huge_pages();
        share_segment(&group);
        watch_forks();
        move_to_common(argv);
        move_to_common(environ);
    }
    handle_failures();
    free(group.guests);
    __cxa_thread_atexit_impl(begin_exit, NULL, &__dso_handle);
    on_exit(end_exit, NULL);
}

void start_process_rank(char **argv, const char *obstacle) {
    struct guest self = describe_self(obstacle);
    if (!is_launched()) {
        if (hls_started_processes() > 1 && !is_child_of_rank() && launched_rank() == 0)
            say_unshared("srun has not made them one job; give it --mpi=pmix or --mpi=pmi2");
        start(group_of_one(&self), &self, argv);
        return;
    }
    expected_size = launched_size();
    putenv(mark_of_rank);
    start(meet(&self), &self, argv);
}

void start_late_rank(const char *obstacle) {
    struct guest self = describe_self(obstacle);
    struct group group = group_of_one(&self);
    group.is_apart = is_launched() && launched_size() > 1;
    if (group.is_apart && is_first_on_node())
        say_unshared(self.obstacle);
    start(group, &self, NULL);
}

// An MPI may number the ranks otherwise than its launcher.
void hls_site_enter_mpi(int rank, int size, void (*abort)(int status)) {
    if (size == 1 && expected_size > 1)
        hls_stop(EXIT_FAILURE,
                 "%d processes were started, but the MPI of %s takes each for a whole job; use its "
                 "own launcher, or rebuild with the launcher's, as in 'hlscc --mpi=mpicc.mpich'",
                 expected_size, program_invocation_name);
    abort_mpi = abort;
    mark_of_rank[strlen(RANK_IS_TAKEN "=")] = '1';
    ranks[hls_current_index()] = rank;
    HLS_IF_CHECKING(offer_free_descriptor());
    hls_set_phase(hls_current_index(), HLS_PHASE_IN_MPI);
}

void hls_site_await_group(void) {
    for (int index = 0; index < hls_job->node_size; index++)
        for (; hls_phase_of(index) == HLS_PHASE_BEFORE_MPI; usleep(NAP_MICROSECONDS))
            hls_progress(hls_current_index());
    HLS_IF_CHECKING(take_lower_descriptors());
}

void hls_site_await_finalize(void (*progress)(void)) {
    finalizing_count++;
    for (unsigned turn = 0; finalizing_count < hls_job->node_size; turn++) {
        int other = (int)(turn % hls_job->node_size);
        if (other != hls_current_index() && process_of(other) == 0) {
            sleep(SECONDS_FOR_LAUNCHER);
            return;
        }
        progress();
        usleep(NAP_MICROSECONDS);
    }
}

void hls_site_leave_mpi(void) {
    abort_mpi = NULL;
    hls_set_phase(hls_current_index(), HLS_PHASE_AFTER_MPI);
}

// A launcher kills the other ranks when one fails, even after MPI_Finalize.
static void await_speaker(void) {
    int64_t limit = hls_nanoseconds(CLOCK_MONOTONIC) + SECONDS_FOR_REPORT * HLS_SECOND;
    while (!has_spoken && hls_nanoseconds(CLOCK_MONOTONIC) < limit)
        usleep(NAP_MICROSECONDS);
    await_launchers_reading();
}

// Nothing tells of a dlopen when it happens.
static void check_no_mpi_came_late(void) {
    if (shares_without_layer && loaded_mpi() != NO_MPI)
        hls_stop(EXIT_FAILURE,
                 "the result may be wrong: %s has loaded MPI after its start, so HLS has not seen "
                 "the calls on its data; link it with --mpi=, as in 'hlscc --mpi=mpicc'",
                 program_invocation_name);
}

// The last of the group speaks for it.
int hls_site_end(int status) {
    static atomic_flag is_ending = ATOMIC_FLAG_INIT;
    if (!is_rank_process() || atomic_flag_test_and_set(&is_ending))
        return status;
    int index = hls_current_index();
    // The launcher is about to end the job, with the better reason.
    if (status != 0 && hls_phase_of(index) != HLS_PHASE_AFTER_MPI) {
        if (hls_last_words)
            hls_last_words();
        return status;
    }
    check_parts_were_passed(); // _exit skips begin_exit.
    check_no_mpi_came_late();
    hls_rank_exited(index);
    hls_excuse_rank(index);
    if (++ended_count == hls_job->node_size) {
        if (has_report && hls_rank_of(0) == 0)
            hls_print_report();
        status = hls_check_finish() ? status ?: EXIT_FAILURE : status;
        has_spoken = true;
    }
    if (status != 0 && (has_report || hls_checks == HLS_CHECKS_EXACT))
        await_speaker();
    return status;
}
