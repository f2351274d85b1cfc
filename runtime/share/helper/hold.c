// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/helper/hold.h"

#include "runtime/share/helper/devices.h"
#include "runtime/share/helper/helper.h"
#include "runtime/share/helper/pace.h"
#include "runtime/share/helper/replace.h"
#include "runtime/share/helper/stop.h"
#include "runtime/share/kernel.h"
#include "runtime/share/program/gate.h"
#include "runtime/share/program/process.h"
#include "runtime/share/program/regions.h"

enum {
    ATTEMPTS = 4,
    BETWEEN_ATTEMPTS = HLS_MILLISECOND / 20,
};

static enum {
    RUNNING,
    STOPPING,
    HELD
} state;

static void let_go(void) {
    open_gate();
    resume_threads();
}

// The gate comes first, so that no writer is stopped inside it by a helper that waits for it. A
// thread tends to stop as it leaves the kernel, and so in the last steps of a change.
static bool stop_between_changes(void) {
    for (int attempt = 0; attempt < ATTEMPTS && close_gate() && stop_threads(); attempt++) {
        check_program();
        if (changes_in_progress == 0)
            return true;
        let_go();
        nap(BETWEEN_ATTEMPTS);
    }
    return false;
}

bool hold_program(void) {
    if (state == HELD || is_paused())
        return state == HELD;
    state = STOPPING;
    if (stop_between_changes() && !this_process.has_given_up && has_room_for_mappings() &&
        devices_are_safe()) {
        state = HELD;
        note_hold();
        return true;
    }
    let_go();
    state = RUNNING;
    pause_work();
    return false;
}

void release_program(void) {
    if (state == HELD)
        let_go();
    state = RUNNING;
}

void hold_if_outrun(void) {
    if (state == RUNNING && !this_process.has_given_up && is_outrun())
        hold_program();
}
