// SPDX-License-Identifier: LGPL-3.0-or-later
// The keeper serves the processes of one job on one node, and ends with the last of its ranks. It
// never waits for one of them.
#pragma once

#include "runtime/share/protocol.h"

enum share_scope {
    SHARE_IN_NUMA,
    SHARE_IN_SOCKET,
    SHARE_IN_NODE,
};

extern struct keeper_plan {
    char job[2 * WORD_LENGTH + 1];
    int ranks; // On this node.
    enum share_scope scope;
    bool has_report;
} keeper_plan;

// Makes a process that is nobody's child, to take calls on that socket. Sets errno on failure.
bool start_keeper(int listener);

// What that process does.
void keep(int listener);
