// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/program/gate.h"

#include "runtime/share/kernel.h"
#include "runtime/share/program/process.h"

#include <linux/futex.h>

enum {
    NAP = HLS_MILLISECOND / 10,
    MOST_NAPS = 200,
};

// Each side writes its own word and then reads the other's, so all accesses are sequential.
static bool try_to_enter(struct gate *gate) {
    gate->writers++;
    if (!gate->is_closed || !(gate->helper & FUTEX_TID_MASK))
        return true;
    gate->writers--;
    return false;
}

long write_through_gate(struct call call) {
    unsigned target = call.arguments[0];
    if (!this_process.gates || target >= MOST_PROCESS_IDS)
        return pass_on(call);
    struct gate *gate = &this_process.gates[target];
    while (!try_to_enter(gate))
        nap(NAP);
    long result = pass_on(call);
    gate->writers--;
    return result;
}

void own_gate(void) {
    static struct robust_list_head head;
    static struct robust_list entry;
    struct gate *gate = &this_process.gates[this_process.id];
    entry.next = &head.list;
    head.list.next = &entry;
    head.futex_offset = (long)((uintptr_t)&gate->helper - (uintptr_t)&entry);
    kernel(SYS_set_robust_list, &head, sizeof head);
    // The helper from before an exec may not have noticed it yet.
    uint32_t self = kernel(SYS_getpid);
    for (uint32_t owner = gate->helper;; owner = gate->helper) {
        if (!(owner & FUTEX_TID_MASK) &&
            atomic_compare_exchange_strong(&gate->helper, &owner, self))
            break;
        nap(HLS_MILLISECOND);
    }
    open_gate();
}

bool close_gate(void) {
    struct gate *gate = &this_process.gates[this_process.id];
    gate->is_closed = true;
    for (int naps = 0; naps < MOST_NAPS; naps++) {
        if (gate->writers == 0)
            return true;
        nap(NAP);
    }
    open_gate();
    return false;
}

void open_gate(void) {
    this_process.gates[this_process.id].is_closed = false;
}
