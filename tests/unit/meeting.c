// SPDX-License-Identifier: GPL-3.0-or-later
// Members that are all patient meet, and whatever their patience they get the same answer.
#include "mpi-shim/io/meeting.h"
#include "mpi-shim/p2p/progress.h"

#include <limits.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    MEMBERS = 3,
    ROUNDS = 100,
    PATIENT_EVERY = 5,
};

static struct file_on_node on_node;
static struct ompi_communicator_t comm = {.size = MEMBERS};
static pthread_barrier_t merge;
static bool answers[MEMBERS][ROUNDS];

void progress_or_yield(void) {
    sched_yield();
}

static void *take_part(void *own_answers) {
    bool *has_met = own_answers;
    struct ompi_file_t file = {.comm = &comm, .on_node = &on_node, .mean_run = 1};
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Offset bytes = round % PATIENT_EVERY == 0 ? INT_MAX : round % 4 * 20;
        has_met[round] = members_meet_soon(&file, bytes);
        if (has_met[round])
            pthread_barrier_wait(&merge);
    }
    return NULL;
}

static void members_agree(void **state) {
    (void)state;
    pthread_t threads[MEMBERS];
    pthread_barrier_init(&merge, NULL, MEMBERS);
    for (int i = 0; i < MEMBERS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, take_part, answers[i]), 0);
    for (int i = 0; i < MEMBERS; i++) {
        pthread_join(threads[i], NULL);
        assert_memory_equal(answers[i], answers[0], sizeof answers[0]);
    }
    for (int round = 0; round < ROUNDS; round += PATIENT_EVERY)
        assert_true(answers[0][round]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(members_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
