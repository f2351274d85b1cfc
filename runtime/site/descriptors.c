// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/descriptors.h"

#include "runtime/job/common.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    MOST_TAKEN = 32 // Descriptors beyond so many free ones are too far to matter.
};

HLS_COMMON static _Atomic int first_free; // In all ranks, with those after it.

void offer_free_descriptor(void) {
    int own = 0;
    for (int number = 0, unused = 0; unused < MOST_TAKEN; number++)
        if (fcntl(number, F_GETFD) >= 0)
            own = number + 1;
        else
            unused++;
    for (int known = first_free; known < own;)
        atomic_compare_exchange_weak(&first_free, &known, own);
}

void take_lower_descriptors(void) {
    int taken = open("/", O_PATH | O_CLOEXEC);
    for (int count = 0; taken >= 0 && taken < first_free && count < MOST_TAKEN; count++)
        taken = fcntl(taken, F_DUPFD_CLOEXEC, 0);
    close(taken);
}
