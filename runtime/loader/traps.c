// SPDX-License-Identifier: LGPL-3.0-or-later
// A function that a rank must not call is bound to a *trap*, which stops the job with its name.
// That is one which no library defines, or one of glibc's that would act on all ranks.
#include "arch-traps.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/loader.h"
#include "runtime/loader/module.h"
#include "runtime/stacks/source.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNDEFINED_STATUS = 127, // As the dynamic linker exits.
    NAMELESS = 0,           // The trap for those that find no room.
};

void *hls_trap_targets[HLS_TRAP_COUNT];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct trap {
    const char *name;
    void *function;
} traps[HLS_TRAP_COUNT];
static int trap_count = NAMELESS + 1;

// A child of a rank has its process to itself.
static void disarm(void) {
    for (int number = 0; number < trap_count; number++)
        hls_trap_targets[number] = traps[number].function;
}

void *hls_trap_for(const char *name, void *function) {
    pthread_mutex_lock(&lock);
    if (trap_count == NAMELESS + 1)
        pthread_atfork(NULL, NULL, disarm);
    int number = NAMELESS + 1;
    while (number < trap_count && strcmp(traps[number].name, name) != 0)
        number++;
    if (number == trap_count && number < HLS_TRAP_COUNT)
        traps[trap_count++] = (struct trap){hls_format("%s", name), function};
    pthread_mutex_unlock(&lock);
    return hls_traps[number < HLS_TRAP_COUNT ? number : NAMELESS];
}

void hls_refuse_call(const char *what) {
    hls_stop(EXIT_FAILURE,
             "rank %d called %s (%s), which ranks that are threads cannot keep apart; give "
             "--processes",
             hls_rank_of(hls_current_index()), what, hls_source_line(hls_users_code(NULL)));
}

void hls_spring_trap(int number) {
    if (traps[number].function)
        hls_refuse_call(traps[number].name);
    hls_stop(UNDEFINED_STATUS,
             "rank %d called %s (%s), which no library defines; link the one that has it",
             hls_rank_of(hls_current_index()), traps[number].name ?: "a function",
             hls_source_line(hls_users_code(NULL)));
}
