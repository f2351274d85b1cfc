// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/areas.h"

#include "runtime/check/check.h"
#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/pages/pages.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    // An area stays open so much longer than closing took that a long loop is hardly slowed.
    SHORTEST_OPEN_NANOSECONDS = 1000000,
    OPEN_PER_CLOSING = 20,
};

struct hold {
    struct area *area;
    struct hold *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t opened = PTHREAD_COND_INITIALIZER;
static _Atomic bool any_is_open;
static size_t page_size;
static __thread struct hold *holds __attribute__((tls_model("initial-exec")));

struct area *next_area(const struct area *area) {
    const struct hls_object *extent = area ? area->extent->next : hls_first_shared_extent();
    while (extent && !extent->note)
        extent = extent->next;
    return extent ? extent->note : NULL;
}

static void set_protection(char *start, char *end, bool writable) {
    if (start < end && !hls_protect_pages(start, end - start, writable))
        hls_stop(EXIT_FAILURE, "--check cannot protect HLS data: %s; raise vm.max_map_count",
                 strerror(errno));
}

static void protect_around_exempt(const struct area *area) {
    size_t pages = (area->end - area->start) / page_size;
    for (const char *first = area->exempt, *end = first + pages; first < end;) {
        first = memchr(first, false, end - first) ?: end;
        const char *last = memchr(first, true, end - first) ?: end;
        set_protection(area->start + (first - area->exempt) * page_size,
                       area->start + (last - area->exempt) * page_size, false);
        first = last;
    }
}

// Brings the kernel up to date, with one call for neighbours that change alike.
static void apply_and_unlock(void) {
    char *start = NULL, *end = NULL;
    bool run_is_writable = false;
    for (struct area *area = NULL; (area = next_area(area));) {
        bool writable = area->holds > 0 || area->is_open;
        if (writable == area->writable)
            continue;
        area->writable = writable;
        if (!writable && area->exempt) {
            protect_around_exempt(area);
            continue;
        }
        if (area->start != end || writable != run_is_writable) {
            set_protection(start, end, run_is_writable);
            start = area->start;
            run_is_writable = writable;
        }
        end = area->end;
    }
    set_protection(start, end, run_is_writable);
    pthread_mutex_unlock(&lock);
}

static void shut_all(void) {
    any_is_open = false;
    for (struct area *area = NULL; (area = next_area(area));)
        area->is_open = false;
}

void close_areas(void) {
    if (!any_is_open)
        return;
    pthread_mutex_lock(&lock);
    shut_all();
    apply_and_unlock();
}

// A rank that writes for long must not hide the other ranks' writes, nor its own next lines.
static void *keep_closing(void *unused) {
    for (long cost = 0;;) {
        pthread_mutex_lock(&lock);
        while (!any_is_open)
            pthread_cond_wait(&opened, &lock);
        pthread_mutex_unlock(&lock);
        long delay = SHORTEST_OPEN_NANOSECONDS + OPEN_PER_CLOSING * cost;
        nanosleep(&HLS_TIMESPEC(delay), NULL);
        long before = hls_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        close_areas();
        cost = hls_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - before;
    }
    return unused;
}

// A forked child has data of its own, and may have inherited a lock that is held.
static void stop_watching(void) {
    hls_checking = false;
    for (struct area *area = NULL; (area = next_area(area));)
        set_protection(area->start, area->end, true);
}

void start_areas(void) {
    page_size = getpagesize();
    pthread_atfork(NULL, NULL, stop_watching);
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, keep_closing, NULL);
    if (error)
        hls_stop(EXIT_FAILURE, "cannot start the thread of --check: %s; raise 'ulimit -u'",
                 strerror(error));
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

void add_area(struct hls_object *extent, const char *name) {
    struct area *area = hls_allocate(1, sizeof *area);
    *area = (struct area){extent->start, extent->start + roundup(extent->size, page_size), name,
                          extent, .writable = true};
    pthread_mutex_lock(&lock);
    extent->note = area;
    apply_and_unlock();
}

static bool overlaps(const struct area *area, const char *start, size_t size) {
    return start < area->end && (start >= area->start || (size_t)(area->start - start) < size);
}

struct area *area_at(const char *address) {
    const struct hls_object *extent = hls_is_shared(address) ? hls_extent_at(address) : NULL;
    struct area *area = extent ? extent->note : NULL;
    return area && overlaps(area, address, 1) ? area : NULL;
}

void open_briefly(struct area *area) {
    pthread_mutex_lock(&lock);
    area->is_open = true;
    any_is_open = true;
    pthread_cond_signal(&opened);
    apply_and_unlock();
}

static void add_hold(struct area *area) {
    struct hold *hold = hls_allocate(1, sizeof *hold);
    *hold = (struct hold){area, holds};
    holds = hold;
    area->holds++;
}

static bool is_held_here(const struct area *area) {
    const struct hold *hold = holds;
    while (hold && hold->area != area)
        hold = hold->next;
    return hold;
}

void hold_range(const char *start, size_t size) {
    pthread_mutex_lock(&lock);
    for (struct area *area = NULL; (area = next_area(area));)
        if (overlaps(area, start, size) && !is_held_here(area))
            add_hold(area);
    apply_and_unlock();
}

// Instances nest. The data of a wider one stays protected, since other ranks are still at work.
void hold_instance(const struct hls_instance *instance) {
    pthread_mutex_lock(&lock);
    for (struct area *area = NULL; (area = next_area(area));)
        if (area->extent->instance->size <= instance->size &&
            hls_instance_around(area->extent->instance->members[0], instance->scope) == instance)
            add_hold(area);
    apply_and_unlock();
}

void release_holds(void) {
    if (!holds && !any_is_open)
        return;
    pthread_mutex_lock(&lock);
    while (holds) {
        struct hold *hold = holds;
        holds = hold->next;
        hold->area->holds--;
        free(hold);
    }
    shut_all();
    apply_and_unlock();
}

void set_exempt(const char *start, size_t size, bool exempt) {
    pthread_mutex_lock(&lock);
    for (struct area *area = NULL; (area = next_area(area));) {
        if (!overlaps(area, start, size))
            continue;
        if (!area->exempt)
            area->exempt = hls_allocate((area->end - area->start) / page_size, 1);
        size_t first = (MAX(start, area->start) - area->start) / page_size;
        size_t last = howmany(MIN(start + size, area->end) - area->start, page_size);
        memset(area->exempt + first, exempt, last - first);
        if (!area->writable)
            set_protection(area->start + first * page_size, area->start + last * page_size, exempt);
    }
    pthread_mutex_unlock(&lock);
}
