// SPDX-License-Identifier: GPL-3.0-or-later
// The core serves a kind of rank that is not the product's: two plain threads, whose "clones" are
// the rows of an array. It is linked whole and by itself, so this fails if it needs the loader.
#include "runtime/job/job.h"
#include "runtime/kinds/memories.h"
#include "runtime/pages/pages.h"
#include "runtime/storage/storage.h"
#include "runtime/storage/variables.h"
#include "runtime/sync/sync.h"
#include "runtime/sync/wait.h"
#include "runtime/topology/topology.h"

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

enum {
    RANKS = 2
};

enum {
    TABLE,
    SCRATCH,
    VARIABLES
};

static const int image = 41;
static struct hls_variable clones[RANKS][VARIABLES];
static _Atomic int sleeps, wakes, writers;
static int added[HLS_GLOBAL + 1], resized, freed;

static void sleep_on(_Atomic uint32_t *word, uint32_t expected) {
    sleeps++;
    while (*word == expected)
        sched_yield();
}

static void wake_all(_Atomic uint32_t *word) {
    (void)word;
    wakes++;
}

static bool locate(const void *address, struct hls_location *location) {
    size_t distance = (uintptr_t)address - (uintptr_t)clones;
    *location = (struct hls_location){"program", distance % sizeof *clones};
    return distance < sizeof clones;
}

static bool follows(const struct hls_object *object) {
    return object->instance->size == RANKS;
}

static void count_added(struct hls_object *object) {
    added[object->type]++;
}

static void count_removed(struct hls_object *object, bool is_resized) {
    (void)object;
    ++*(is_resized ? &resized : &freed);
}

static void count_writer(const struct hls_instance *instance) {
    writers += instance->size == RANKS;
}

static void attach(int index, int number, const char *name, enum hls_scope scope) {
    struct hls_variable *variable = &clones[index][number];
    *variable = (struct hls_variable){
        .magic = HLS_VARIABLE_MAGIC,
        .size = sizeof image,
        .scope = scope,
        .name = name,
        .image = &image,
    };
    hls_attach(variable, scope);
}

static int start_job(void **state) {
    (void)state;
    static const struct hls_rank_kind kind = {hls_reserve_pages, sleep_on, wake_all,
                                              .locate = locate};
    static struct hls_subscriber subscriber = {follows, count_added, count_removed,
                                               .may_follow_blocks = true,
                                               .writing_begins = count_writer};
    hls_rank_kind = &kind;
    hls_load_machine("core:2 pu:1");
    hls_job_start(&(struct hls_job){RANKS, 0, RANKS, .oversubscribed = true});
    hls_waiting_start();
    hls_map_and_bind(NULL, NULL);
    hls_storage_start();
    hls_sync_start();
    hls_subscribe(&subscriber);
    for (int index = RANKS - 1; index >= 0; index--) {
        hls_set_current_index(index);
        attach(index, TABLE, "table", HLS_SCOPE_NODE);
        attach(index, SCRATCH, "scratch", HLS_SCOPE_CORE);
    }
    return 0;
}

static void each_instance_has_one_copy(void **state) {
    (void)state;
    int *table = clones[0][TABLE].address;
    assert_ptr_equal(table, clones[1][TABLE].address);
    assert_ptr_not_equal(clones[0][SCRATCH].address, clones[1][SCRATCH].address);
    assert_int_equal(*table, image);
    assert_int_equal(added[HLS_COPY], 1);
    assert_int_equal(hls_copy_at((char *)(table + 1) - 1)->users, RANKS);
    assert_null(hls_copy_at(table + 1));
    assert_string_equal(hls_shared_name(clones[1][SCRATCH].address), "scratch");
    assert_false(hls_is_sharer(clones[1][SCRATCH].address, 0));
}

static int increment_table(int index) {
    int *table = clones[index][TABLE].address;
    if (hls_single(HLS_SCOPE_NODE, table, "here")) {
        ++*table;
        hls_single_done();
    }
    return *table;
}

static void *run_second_rank(void *seen) {
    hls_set_current_index(1);
    *(int *)seen = increment_table(1);
    return NULL;
}

static void single_wakes_the_rank_that_slept(void **state) {
    (void)state;
    pthread_t thread;
    int seen = 0;
    assert_int_equal(pthread_create(&thread, NULL, run_second_rank, &seen), 0);
    while (sleeps == 0)
        sched_yield();
    assert_int_equal(increment_table(0), image + 1);
    pthread_join(thread, NULL);
    assert_int_equal(seen, image + 1);
    assert_int_equal(writers, 1);
    assert_true(wakes > 0);
}

static void subscriber_hears_of_the_blocks_that_it_follows(void **state) {
    (void)state;
    struct hls_heap *heap = &hls_copy_at(clones[0][TABLE].address)->heap;
    char *block = hls_heap_allocate(heap, heap->preference, (struct hls_request){.size = 0});
    block = hls_heap_resize(block, 5000);
    assert_string_equal(hls_shared_name(block + 4999), "table");
    assert_null(hls_copy_at(block));
    hls_heap_free(block);
    hls_heap_free(
        hls_heap_allocate(hls_private_heap(), heap->preference, (struct hls_request){.size = 1}));
    assert_int_equal(added[HLS_BLOCK], 2);
    assert_int_equal(resized, 1);
    assert_int_equal(freed, 1);
}

static void only_whole_pages_are_zeroed(void **state) {
    (void)state;
    size_t page = getpagesize();
    char *start = hls_reserve_pages(3 * page);
    assert_true(hls_commit_pages(start, 3 * page));
    memset(start, 1, 3 * page);
    assert_true(hls_zero_pages(start + 1, 3 * page - 2));
    assert_ptr_equal(memchr(start, 0, 3 * page), start + page);
    assert_ptr_equal(memchr(start + page, 1, 2 * page), start + 2 * page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instance_has_one_copy),
        cmocka_unit_test(single_wakes_the_rank_that_slept),
        cmocka_unit_test(subscriber_hears_of_the_blocks_that_it_follows),
        cmocka_unit_test(only_whole_pages_are_zeroed),
    };
    return cmocka_run_group_tests(tests, start_job, NULL);
}
