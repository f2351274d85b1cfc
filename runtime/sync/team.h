// SPDX-License-Identifier: LGPL-3.0-or-later
// The meetings of an instance's ranks, on which `single` and `barrier` are built.
#pragma once

#include "runtime/abi.h"
#include "runtime/export.h"
#include "runtime/sync/agreement.h"
#include "runtime/topology/topology.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum hls_meeting {
    HLS_MEETING_BARRIER,
    HLS_MEETING_SINGLE,
};

// Of the last `single` that has ended.
struct hls_ending {
    _Atomic uint64_t round;
    struct hls_pragma pragma;
};

// Counts arrivals. The last of each round goes on to the parent.
struct hls_gate {
    HLS_APART _Atomic uint64_t sum;
    unsigned arity;
    struct hls_gate *parent;
    struct hls_ending ending; // For a team of two, which takes turns in this one line.
};

struct hls_team {
    const struct hls_instance *instance;
    struct hls_gate *gates; // The leaves come first.
    struct hls_gate *top;
    struct hls_ending *ending;
    bool is_pair;
    _Atomic uint64_t last_round; // The last that can end, given who has exited.

    HLS_APART struct hls_ending ending_apart;

    HLS_APART _Atomic uint64_t claimed; // How many `single nowait` have found a rank.
    struct hls_claim *claims;           // The latest of them.
};

// A rank's part in one team.
struct hls_member {
    struct hls_team *team;
    int position;
    _Atomic uint64_t round; // How many meetings it has come to.
    uint64_t sum;           // What it has added to a gate in them.
    int holding_back;       // For a dismissal, in fractions of a stall.
    uint64_t nowaits;       // How many `single nowait` it has come to.
    uint64_t history;       // A digest of their variables.
};

// Only the rank itself writes this. Others read it when they suspect that they wait in vain.
struct hls_attendee {
    HLS_APART const char *_Atomic site; // These three describe its latest meeting.
    _Atomic enum hls_meeting meeting;
    _Atomic unsigned scope;
    _Atomic bool exited;
    struct hls_member members[HLS_SCOPE_COUNT];
};

// One per index.
extern struct hls_attendee *hls_attendees;

void hls_teams_start(void);

// Returns once all members have come to a barrier. At a `single`, the lowest returns then, with
// true, and the others when it has called hls_dismiss.
bool hls_meet(int index, unsigned scope, enum hls_meeting meeting, const char *site);
void hls_dismiss(int index, unsigned scope);

// Returns true for the first member to come to each `single nowait`.
bool hls_claim(int index, unsigned scope);

// Marks the rank as gone. `unfinished` is the team whose `single` it was running, or NULL.
void hls_leave_teams(int index, const struct hls_team *unfinished);

void hls_ring_all(const struct hls_instance *instance);
